// What the client and the tasks of one MapReduce job agree on. Its folder holds:
//
//   plan       a JobPlan
//   splits     for Hadoop: where each Split lies, and the Split
//   journal    for each earlier stage, the number of its tasks and their accounts
//   failures/  a note from each attempt that failed: a Failure, and then a message
//   out/       what the tasks leave, which Hadoop commits
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "input/input_options.h"
#include "input/stored_files.h"

namespace thresher {

enum class Side : char { kMap = 'm', kReduce = 'r' };

// What a job's mappers do. Its reducers, if it has any, run the stage after theirs.
enum class MapWork : uint8_t {
  kStage,    // Run the map stage.
  kForward,  // Send a shuffle that earlier tasks stored to the reducers.
  kNumber,   // Count the lines or records in stretches of files.
};

struct ShippedFile {
  std::string typed;
  std::string name;  // In the kit.

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.typed, self.name);
  }
};

struct JobPlan {
  MapWork work;
  std::string command;  // The front end's own description of what it is running.
  std::vector<ShippedFile> files;
  InputOptions input;  // Without its paths.
  uint64_t earlier_stages;
  uint64_t mappers;
  uint64_t reducers;
  std::vector<std::string> boundaries;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.work, self.command, self.files, self.input, self.earlier_stages, self.mappers,
            self.reducers, self.boundaries);
  }
};

// What one mapper reads: whole files, or one stretch of a file.
struct Split {
  std::vector<StoredFile> files;
  // It starts inside a file, and the lines or records before it have not been counted.
  bool unnumbered = false;
  uint64_t part = 0;  // Its place in the job. Hadoop numbers its mappers by their sizes instead.

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.files, self.unnumbered, self.part);
  }
};

enum class Failure : char {
  kError = 'e',  // The worker's own.
  kNumbersNeeded = 'n',
  kAccident = 'a',  // Anything that the JVM caught.
};

// An unnumbered split has a record that must be named by its place.
class NumbersNeeded : public Error {
 public:
  NumbersNeeded() : Error("the lines before this split must be counted first") {}
};

// Of the files that a task leaves in out/.
inline std::string task_file(std::string_view kind, Side side, uint64_t part) {
  return fmt::format("{}-{}-{:06}", kind, static_cast<char>(side), part);
}
inline std::string shuffle_kind(uint64_t shuffle) { return fmt::format("shuffle{}", shuffle); }
inline constexpr std::string_view kRowsFolder = "rows";

}  // namespace thresher
