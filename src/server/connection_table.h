#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>

#include "server/http.h"

namespace thresher {

// The limits that all connections share: in number, in time and in memory. It cuts a connection by
// shutting its socket down, which ends whatever the connection waits for, so a connection needs
// neither a timer nor a lock. Thread-safe.
class ConnectionTable {
 public:
  enum class Phase : uint8_t { kIdle, kReading, kWorking, kWriting };

  struct Limits {
    size_t connections;
    ServerClock::duration transfer;  // For a whole request to arrive, or a response to leave.
    ServerClock::duration idle;
    size_t memory;  // For all large requests and responses together.
  };

  // Small requests and responses are never refused for want of memory.
  static constexpr size_t kSmallMessage = 64 * kKiB;

  // A connection's place in the table. It must end before its socket is closed.
  class Seat {
   public:
    // If the table is full, the connection that has waited longest for its client is cut.
    Seat(ConnectionTable& table, int socket);
    ~Seat();
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;

    void enter(Phase phase, ServerClock::time_point now);
    Phase phase() const { return phase_; }
    bool is_cut() const { return is_cut_; }
    // Sets the bytes that it holds. False, and nothing changes, if there is no room for them.
    bool hold(size_t bytes);

   private:
    friend class ConnectionTable;
    void cut();

    ConnectionTable& table_;
    int socket_;
    std::list<Seat*>::iterator place_;
    std::atomic<ServerClock::time_point> since_ = ServerClock::now();
    std::atomic<Phase> phase_ = Phase::kIdle;
    std::atomic<bool> is_cut_ = false;
    size_t held_ = 0;
  };

  explicit ConnectionTable(const Limits& limits) : limits_(limits) {}

  const Limits& limits() const { return limits_; }
  size_t size() const;
  // Cuts the connections that are over their time.
  void sweep();
  // From now on none may be idle, and transfers get only a moment.
  void wind_down() { is_winding_down_ = true; }
  bool is_winding_down() const { return is_winding_down_; }

 private:
  void make_room();

  Limits limits_;
  mutable std::mutex mutex_;
  std::list<Seat*> seats_;
  std::atomic<size_t> held_ = 0;
  std::atomic<bool> is_winding_down_ = false;
};

}  // namespace thresher
