#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

#include "server/http.h"

namespace thresher {

struct HttpOptions {
  std::string address = "127.0.0.1";  // IPv4, IPv6 or "localhost".
  uint16_t port = 8080;               // Zero takes any that is free.
  uint32_t threads = 0;               // Zero: the cores available, and at least four.
  // For each of three steps: a request's arrival, the work on it, and the response's leaving. A
  // connection may be idle ten times as long.
  ServerClock::duration timeout = std::chrono::seconds(10);
};

// Whether only this machine can reach `address`. False for a name other than "localhost".
bool is_loopback(const std::string& address);

// HTTP/1.1. Any thread takes the next connection that is ready, so one that is idle or slow holds
// none, and a long request delays no other while a thread is free.
class HttpServer {
 public:
  // Listens. Throws Error.
  explicit HttpServer(const HttpOptions& options);
  ~HttpServer();

  // "http://127.0.0.1:8080/"
  std::string url() const;
  size_t connections() const;

  // Serves until a stop is requested, and then until the requests under way are answered.
  void run(HttpHandler& handler, const std::stop_token& stop);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace thresher
