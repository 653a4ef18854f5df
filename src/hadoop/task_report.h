// What a task reports to its job, in two streams. Its *account* holds its Findings and a Summary,
// and later tasks read that too. Its *delivery* is for the client alone: the stage's other outputs,
// and samples of the shuffles that it stored.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/sink.h"
#include "formats/stream_reader.h"
#include "hadoop/key_sample.h"

namespace thresher {

inline constexpr std::string_view kAccount = "account";
inline constexpr std::string_view kDelivery = "delivery";

namespace counter {
inline constexpr std::string_view kShuffledBytes = "shuffled_bytes";  // Through Hadoop's shuffle.
inline constexpr std::string_view kStoredBytes = "stored_bytes";      // Between jobs.
inline constexpr std::string_view kHadoopJobs = "hadoop_jobs";
}  // namespace counter

struct TaskSummary {
  std::vector<std::string> counter_names;
  std::vector<uint64_t> counts;
  std::string shared;
  std::string read_log;
  std::vector<std::string> skip_reasons;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.counter_names, self.counts, self.shared, self.read_log, self.skip_reasons);
  }
};

using ShuffleSamples = std::vector<KeySample>;  // By the shuffle's number.

// Each stream is a series of writes to the stage's outputs, and then an ending.
void report_output(size_t index, std::string_view bytes, Sink& stream);
void report_ending(std::string_view bytes, Sink& stream);
// Repeats the writes, and returns the ending.
Bytes read_report(StreamReader& stream, std::span<Sink* const> outputs);

}  // namespace thresher
