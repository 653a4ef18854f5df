// Runs a job's stages as MapReduce jobs. The command runs on the client, and again in every task.
// There the stages before the task's own are not run: it is told what their tasks reported, and so
// comes to its stage with all that the client had. No job has code of its own for a cluster.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/local_runner.h"
#include "engine/venue.h"
#include "formats/stream_reader.h"
#include "input/field_plan.h"
#include "input/read_log.h"

namespace thresher {

struct ClusterOptions {
  static constexpr uint64_t kUsualMemory = kGiB;

  std::string output;                 // On the cluster; "-" brings the results to the client.
  std::vector<std::string> settings;  // For Hadoop: "name=value".
  std::optional<uint32_t> reducers;
  RunOptions run;                        // Of each task.
  std::string command;                   // What a task needs to run the same command.
  std::vector<std::string> local_files;  // That it reads by itself, such as stop words.
};

class ClusterRunner : public Runner, public Venue {
 public:
  Runner& runner() final { return *this; }
  void read(const InputOptions& options, bool ids_matter,
            std::span<const std::string> outputs) override;
  std::vector<std::string> describe() const override;
  std::vector<std::string> skip_reasons() const final { return skip_reasons_; }

  std::unique_ptr<Shuffle> make_shuffle() final;
  StageResult for_each(std::string_view name, uint64_t count,
                       const std::function<void(Task&)>& work,
                       std::span<Sink* const> outputs) final;
  size_t free_memory() const final { return local_.free_memory(); }
  Counters& totals() final { return totals_; }

 protected:
  explicit ClusterRunner(LocalRunner& here) : local_(here), totals_(here.totals()) {}

  // Adds one task's account to `result`, and to the stage's Findings.
  void take_account(StreamReader& account, std::span<Sink* const> outputs, StageResult& result);

  struct Input {
    Input(InputOptions given, bool ids)
        : options(std::move(given)), ids_matter(ids), fields(options), log(fields) {}

    InputOptions options;
    bool ids_matter;
    FieldPlan fields;
    ReadLog log;  // Of all the mappers together.
  };

  LocalRunner& local() { return local_; }
  Input& input() { return *input_; }  // Once read() has been called.

 private:
  LocalRunner& local_;
  std::unique_ptr<Input> input_;
  Counters totals_;
  uint64_t shuffles_ = 0;
  std::vector<std::string> skip_reasons_;
};

// Whether tasks write this output of a stage as part files, given the command's `output`.
bool is_written_in_parts(const Sink* sink, const std::string& output);

}  // namespace thresher
