#include "hadoop/cluster_output.h"

#include <filesystem>

#include "base/error.h"
#include "input/file_list.h"

namespace thresher {

namespace fs = std::filesystem;

ClusterOutput::ClusterOutput(Gateway& gateway, const std::string& path, std::string staging)
    : gateway_(gateway), staging_(std::move(staging) + '/') {
  name_ = base_name(path);
  folder_ = path.substr(0, path.size() - name_.size());
  fs::create_directory(staging_);
  require_free(staged());
}

void ClusterOutput::require_free(const std::string& local_path) {
  if (!local_path.starts_with(staging_)) return;
  const std::string path = folder_ + local_path.substr(staging_.size());
  if (gateway_.find(path)) {
    throw Error(
        "{}: this exists on the cluster, and is never overwritten; remove it or name another",
        path);
  }
}

// Beside the output, since a rename cannot leave its file system or encryption zone.
const std::string& ClusterOutput::scratch() {
  if (scratch_.empty()) {
    scratch_ = gateway_.make_scratch(folder_ + std::string(base_name(temporary_name({}))));
  }
  return scratch_;
}

std::string ClusterOutput::upload(const std::string& name) {
  std::string path = fmt::format("{}/output/{}", scratch(), name);
  if (fs::is_directory(staging_ + name)) {
    for (const fs::path& file : fs::directory_iterator(staging_ + name)) {
      upload(name / file.filename());
    }
    gateway_.write(path + "/_SUCCESS", {});
  } else {
    PieceSink out(gateway_, path);
    copy_file(staging_ + name, out);
    out.flush();
  }
  return path;
}

void ClusterOutput::publish() {
  if (name_ == "-") return;
  std::vector<std::pair<std::string, std::string>> moves;
  for (const fs::path& file : fs::directory_iterator(staging_)) {
    const std::string name = file.filename();
    if (name != name_) moves.emplace_back(upload(name), name);
  }
  if (!parts_.empty()) gateway_.write(parts_ + "/_SUCCESS", {});
  // Last, so that the files beside it are there when it is.
  moves.emplace_back(parts_.empty() ? upload(name_) : parts_, name_);
  gateway_.close_files();
  for (const auto& [from, name] : moves) require_free(staging_ + name);
  for (const auto& [from, name] : moves) gateway_.move(from, folder_ + name);
}

}  // namespace thresher
