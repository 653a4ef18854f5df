// What every batch command does around its job: resources, progress, outputs and the summary.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "base/output_file.h"
#include "cli/job_flags.h"
#include "engine/local_runner.h"
#include "engine/venue.h"

namespace thresher {

// Make it before loading anything large, so that --memory covers that too.
class Job {
 public:
  explicit Job(const JobFlags& flags);

  Runner& runner() { return venue_->runner(); }

  // Opens what the next map stage reads. Refuses if -o, --stats or one of `other_outputs` is among
  // it.
  void read(const InputOptions& input, const std::vector<std::string>& other_outputs = {}) {
    venue_->read(input, uses_ids, other_outputs);
  }

  // Where to read a model that the user named. Under --hadoop it may be on the cluster.
  std::string model_path(const std::string& typed) { return venue_->fetch(typed); }
  // Where to write what -o names. Under --hadoop, finish() takes it to the cluster from there.
  std::string output() const { return venue_->output(); }
  // The file of -o. This and the others appear when the job finishes.
  File& results();
  OutputFiles& files() { return files_; }

  // Adds a line to the summary.
  void note(std::string line) { notes_.push_back(std::move(line)); }
  // Writes --stats, puts the files in place and prints the summary.
  void finish();

  std::string_view record_noun = "document";  // What the summary calls a record.
  bool uses_ids = true;  // If not, a cluster need not count lines for records that have none.

 private:
  std::string summary(double seconds);

  const JobFlags& flags_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  LocalRunner local_;
  std::unique_ptr<Venue> venue_;
  OutputFiles files_;
  File* stats_;
  std::vector<std::string> notes_;
};

}  // namespace thresher
