#include "hadoop/cluster_runner.h"

#include "hadoop/packing.h"
#include "hadoop/stage_part.h"
#include "hadoop/task_report.h"
#include "output/row_sink.h"

namespace thresher {

void ClusterRunner::read(const InputOptions& options, bool ids_matter,
                         std::span<const std::string> /*outputs*/) {
  input_ = std::make_unique<Input>(options, ids_matter);
}

std::vector<std::string> ClusterRunner::describe() const { return input_->log.describe(); }

std::unique_ptr<Shuffle> ClusterRunner::make_shuffle() {
  return std::make_unique<ClusterShuffle>(shuffles_++);
}

StageResult ClusterRunner::for_each(std::string_view name, uint64_t count,
                                    const std::function<void(Task&)>& work,
                                    std::span<Sink* const> outputs) {
  StageResult result = local_.for_each(name, count, work, outputs);
  totals_.add(result.counters);
  return result;
}

void ClusterRunner::take_account(StreamReader& account, std::span<Sink* const> outputs,
                                 StageResult& result) {
  const auto summary = unarchived<TaskSummary>(view(read_report(account, outputs)));
  for (size_t index = 0; index < summary.counts.size(); ++index) {
    result.counters.add(summary.counter_names[index], summary.counts[index]);
    totals_.add(summary.counter_names[index], summary.counts[index]);
  }
  result.shared.append(summary.shared);
  if (!summary.read_log.empty()) input_->log.merge(summary.read_log);
  for (const std::string& reason : summary.skip_reasons) {
    if (skip_reasons_.size() < LocalRunner::kSkipsReported) skip_reasons_.push_back(reason);
  }
}

bool is_written_in_parts(const Sink* sink, const std::string& output) {
  return output != "-" && dynamic_cast<const RowSink*>(sink) != nullptr;
}

}  // namespace thresher
