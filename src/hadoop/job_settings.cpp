#include "hadoop/job_settings.h"

#include <algorithm>

#include "base/units.h"
#include "hadoop/stage_part.h"

namespace thresher {
namespace {

// In MiB. A task's JVM only moves bytes. Its heap is for Hadoop's sorting and merging.
constexpr uint64_t kHeap = 512;
constexpr uint64_t kBesideHeap = 256;

constexpr uint64_t kBytesPerReducer = 512 * kMiB;
constexpr uint64_t kMostUsualReducers = 1000;

}  // namespace

JobSettings::JobSettings(const ClusterOptions& options) : reducers(options.reducers) {
  const uint64_t container = ((options.run.memory + kMiB - 1) / kMiB) + kHeap + kBesideHeap;
  for (const std::string_view side : {"map", "reduce"}) {
    for_hadoop.push_back(fmt::format("mapreduce.{}.memory.mb={}", side, container));
    for_hadoop.push_back(fmt::format("mapreduce.{}.cpu.vcores={}", side, options.run.threads));
  }
  // YARN's check of virtual memory counts what a JVM merely reserves, and its optimising compiler
  // would cost more time than it saves.
  for_hadoop.push_back(fmt::format(
      "thresher.java.opts=-Xmx{}m -XX:CompressedClassSpaceSize=128m -XX:ReservedCodeCacheSize=96m "
      "-XX:TieredStopAtLevel=1",
      kHeap));
  for_hadoop.emplace_back("mapreduce.task.io.sort.mb=100");  // A site's own may not fit the heap.
  for_hadoop.emplace_back("mapreduce.reduce.shuffle.input.buffer.percent=0.5");
  for_hadoop.emplace_back("mapreduce.map.output.compress=false");  // Blocks come compressed.

  for (const std::string& setting : options.settings) {
    for_hadoop.push_back(setting);
    const std::string name = setting.substr(0, setting.find('='));
    const auto value = [&] {
      try {
        return std::max<uint64_t>(parse_size(setting.substr(name.size() + 1)), 1);
      } catch (const Error& fault) {
        throw Error("-D {}: {}", name, fault.what());
      }
    };
    if (name == "mapreduce.input.fileinputformat.split.maxsize") split_size = value();
    if (name == "mapreduce.job.reduces" && !options.reducers) reducers = value();
  }
  if (reducers > StagePart::kMostParts) {
    throw Error("--reducers: the most is {}", format_count(StagePart::kMostParts));
  }
}

uint64_t JobSettings::reducers_for(uint64_t bytes) const {
  return reducers.value_or(std::min((bytes / kBytesPerReducer) + 1, kMostUsualReducers));
}

}  // namespace thresher
