#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

#include "server/http.h"

namespace thresher {

// Writes Prometheus's text format. Names get the prefix "thresher_". Nothing is escaped, so no
// label may come from a request.
class MetricsWriter {
 public:
  explicit MetricsWriter(Bytes& out) : out_(out) {}

  void family(std::string_view name, std::string_view type, std::string_view help);
  // Of the latest family.
  void sample(std::string_view labels, double value, std::string_view suffix = {});

 private:
  Bytes& out_;
  std::string_view name_;
};

// Counts responses by path, status and time. Thread-safe.
class RequestMetrics {
 public:
  // All other paths count as one, so requests cannot add series.
  explicit RequestMetrics(const std::vector<std::string_view>& paths);

  void record(std::string_view path, HttpStatus status, ServerClock::duration time);
  void write(MetricsWriter& out) const;

 private:
  static constexpr std::array kBounds = {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01,
                                         0.025,  0.05,    0.1,    0.25,  1.0,    5.0};

  struct OfPath {
    std::string_view path = "other";
    std::array<std::atomic<uint64_t>, 600> by_status{};
    std::array<std::atomic<uint64_t>, kBounds.size() + 1> by_time{};
    std::atomic<uint64_t> nanoseconds = 0;
  };

  std::vector<OfPath> paths_;
};

}  // namespace thresher
