#pragma once

#include <string>

#include "hadoop/gateway.h"

namespace thresher {

// What -o names on the cluster, and any files that belong beside it. They are assembled in a
// scratch folder there, and then moved into place. Nothing that exists is overwritten.
class ClusterOutput {
 public:
  // `path` may be "-". `staging` is a new folder on this machine. Throws Error if `path` exists.
  ClusterOutput(Gateway& gateway, const std::string& path, std::string staging);

  // Where the client writes it.
  std::string staged() const { return name_ == "-" ? name_ : staging_ + name_; }
  // Throws Error if that is a staged file whose place on the cluster is taken.
  void require_free(const std::string& local_path);
  // Made when it is first asked for.
  const std::string& scratch();

  // The output is this folder of part files, rather than what the client wrote.
  void take_parts(std::string folder) { parts_ = std::move(folder); }
  void publish();

 private:
  std::string upload(const std::string& name);

  Gateway& gateway_;
  std::string folder_;  // Empty, or ends in a slash.
  std::string name_;
  std::string staging_;
  std::string scratch_;
  std::string parts_;
};

}  // namespace thresher
