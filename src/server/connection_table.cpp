#include "server/connection_table.h"

#include <sys/socket.h>

#include <algorithm>

namespace thresher {

ConnectionTable::Seat::Seat(ConnectionTable& table, int socket) : table_(table), socket_(socket) {
  const std::scoped_lock lock(table.mutex_);
  place_ = table.seats_.insert(table.seats_.end(), this);
  if (table.seats_.size() > table.limits_.connections) table.make_room();
}

ConnectionTable::Seat::~Seat() {
  hold(0);
  const std::scoped_lock lock(table_.mutex_);
  table_.seats_.erase(place_);
}

// In this order, and read in the other, so that no phase is timed from the start of an earlier one.
void ConnectionTable::Seat::enter(Phase phase, ServerClock::time_point now) {
  since_.store(now, std::memory_order_relaxed);
  phase_.store(phase, std::memory_order_release);
}

bool ConnectionTable::Seat::hold(size_t bytes) {
  if (bytes <= kSmallMessage) bytes = 0;
  if (bytes == held_) return true;
  const size_t change = bytes - held_;  // It wraps around for a decrease.
  const size_t total = table_.held_ += change;
  if (total > table_.limits_.memory && bytes > held_) {
    table_.held_ -= change;
    return false;
  }
  held_ = bytes;
  return true;
}

// A connection that is reading can still tell its client why.
void ConnectionTable::Seat::cut() {
  is_cut_ = true;
  shutdown(socket_, phase_ == Phase::kWriting ? SHUT_RDWR : SHUT_RD);
}

size_t ConnectionTable::size() const {
  const std::scoped_lock lock(mutex_);
  return seats_.size();
}

void ConnectionTable::make_room() {
  Seat* oldest = seats_.back();
  for (Seat* seat : seats_) {
    const bool waits = !seat->is_cut() && seat->phase() != Phase::kWorking;
    if (waits && seat->since_.load() < oldest->since_.load()) oldest = seat;
  }
  oldest->cut();
}

void ConnectionTable::sweep() {
  ServerClock::duration transfer = limits_.transfer;
  ServerClock::duration idle = limits_.idle;
  if (is_winding_down_) {
    transfer = std::min<ServerClock::duration>(transfer, std::chrono::seconds(2));
    idle = {};
  }
  const std::scoped_lock lock(mutex_);
  const ServerClock::time_point now = ServerClock::now();
  for (Seat* seat : seats_) {
    const Phase phase = seat->phase();
    if (phase == Phase::kWorking) continue;
    if (now - seat->since_.load() > (phase == Phase::kIdle ? idle : transfer)) seat->cut();
  }
}

}  // namespace thresher
