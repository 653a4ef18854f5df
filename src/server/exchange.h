#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "server/connection_table.h"
#include "server/request_reader.h"

namespace thresher {

// The course of one connection: request, response, and the next. It touches no socket, but says
// what is to be done with one. Not thread-safe.
class Exchange {
 public:
  enum class Step : uint8_t {
    kRead,        // Into room(), and then call received().
    kWrite,       // From unsent(), and then call sent().
    kYield,       // The next request is already here, but other connections come first.
    kEndWriting,  // Shut that direction down.
    kClose,
  };

  Exchange(ConnectionTable& table, int socket, HttpHandler& handler)
      : table_(table), seat_(table, socket), handler_(handler) {}

  // Does what can be done, answering a request if one is complete.
  Step next();

  std::span<char> room();
  // Zero means that no more will come.
  void received(size_t size);
  // Two pieces, in order.
  std::pair<std::string_view, std::string_view> unsent() const;
  void sent(size_t size) { sent_ += size; }

 private:
  enum class State : uint8_t { kReading, kResponding, kDraining };

  Step read_request();
  void hold(size_t bytes);
  void answer();
  Step respond(bool keep_alive);
  Step end_response();

  ConnectionTable& table_;
  ConnectionTable::Seat seat_;
  HttpHandler& handler_;
  State state_ = State::kReading;

  Bytes input_;
  size_t parsed_ = 0;  // Of the input.
  bool has_ended_ = false;
  RequestReader reader_;
  ServerClock::time_point started_;  // The work on the response.

  HttpResponse response_;
  Bytes head_;
  std::string_view body_;
  size_t sent_ = 0;
  bool keep_alive_ = true;
};

}  // namespace thresher
