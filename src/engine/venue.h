#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "engine/stage.h"
#include "input/input_options.h"

namespace thresher {

// Where a command's job runs, with its input and output: on this machine's files, inside another
// program, or on a cluster.
class Venue {
 public:
  virtual ~Venue() = default;

  virtual Runner& runner() = 0;

  // Sets what the map stage reads. `ids_matter` is false if the job has no use for the place that
  // stands for a missing id. `outputs` are the files that it will write beside output().
  virtual void read(const InputOptions& options, bool ids_matter,
                    std::span<const std::string> outputs) = 0;
  // A file here with the contents of one that the user named.
  virtual std::string fetch(const std::string& path) = 0;

  // What the job writes at this path, or beside it, becomes its output.
  virtual std::string output() const = 0;
  // Where the job's rows go, if not to output().
  virtual File* rows() { return nullptr; }
  // Puts the output in its place, whole, once the job's files are complete.
  virtual void publish() {}

  // For the summary: how the input was read, and why the first few records were skipped.
  virtual std::vector<std::string> describe() const = 0;
  virtual std::vector<std::string> skip_reasons() const = 0;
  // Hears the summary, whether or not it is printed.
  virtual void conclude(std::string_view /*summary*/) {}
};

}  // namespace thresher
