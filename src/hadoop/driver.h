#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "hadoop/gateway.h"

namespace thresher {

// The client's JVM, started with the user's `hadoop` command, and a scratch folder on this machine.
// If this process dies, the JVM kills the running job and removes the scratch folders.
class Driver {
 public:
  // `settings` are for Hadoop, as "name=value". The last of a name counts.
  Driver(const std::string& temp_dir, const std::vector<std::string>& settings);
  ~Driver();
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  Gateway& gateway() { return gateway_.value(); }
  const std::string& folder() const { return folder_; }
  // What tasks find in their own copy: this program, its libraries and their loader, and whatever
  // else is put there before the first job.
  std::string kit() const { return folder_ + "/kit"; }

 private:
  void compile();
  void start(const std::vector<std::string>& settings);
  // `pipes` become its descriptors from 3 on.
  void spawn(const std::vector<std::string>& arguments, const std::vector<int>& pipes);
  // Says whether it ended well.
  bool wait();
  std::string last_words();
  void clean_up();

  std::string folder_;
  pid_t process_ = 0;
  std::optional<File> log_;  // Of that process. It stays readable when the folder is gone.
  std::optional<Gateway> gateway_;
};

}  // namespace thresher
