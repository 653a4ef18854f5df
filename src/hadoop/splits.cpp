#include "hadoop/splits.h"

#include <algorithm>
#include <filesystem>

#include "hadoop/stage_part.h"
#include "input/file_list.h"

namespace thresher {
namespace {

// Opening a file on HDFS takes about as long as reading and counting so many bytes.
constexpr uint64_t kFileCost = 64 * kKiB;

// `folder` is empty or ends in a slash.
void walk(Gateway& gateway, const std::string& folder, size_t typed_length, ReadLog& log,
          std::vector<StoredFile>& files) {
  std::vector<ClusterEntry> entries = gateway.list(folder.empty() ? "." : folder);
  std::erase_if(entries, [&](ClusterEntry& entry) {
    const std::string name(base_name(entry.path));
    const std::optional<PassedOver> reason = reason_to_pass_over(name);
    if (reason) log.pass_over(*reason, folder + name);
    entry.path = folder + name + (entry.is_folder ? "/" : "");
    return reason.has_value();
  });
  std::ranges::sort(entries, {}, &ClusterEntry::path);
  for (const ClusterEntry& entry : entries) {
    if (entry.is_folder) {
      walk(gateway, entry.path, typed_length, log, files);
    } else {
      files.push_back({entry.path, entry.size, static_cast<uint32_t>(typed_length), true});
    }
  }
}

// The "hdfs://host:port" that `path` starts with, if any.
std::string file_system_of(const std::string& path) {
  const size_t scheme = path.find("://");
  return scheme == std::string::npos ? "" : path.substr(0, path.find('/', scheme + 3));
}

std::vector<ClusterEntry> resolve(Gateway& gateway, const std::string& typed) {
  if (typed == "-") throw Error("--hadoop cannot read standard input; put the data on the cluster");
  const std::string system = file_system_of(typed);
  if (std::optional<ClusterEntry> entry = gateway.find(typed)) {
    entry->path =
        system + std::filesystem::path(typed.substr(system.size())).lexically_normal().string();
    return {*entry};
  }
  std::vector<ClusterEntry> matches = gateway.match(typed);
  if (matches.empty()) {
    throw Error("{}: there is no such file on the cluster; hadoop fs -put copies one there", typed);
  }
  std::erase_if(matches, [](const ClusterEntry& match) {
    return reason_to_pass_over(base_name(match.path)).has_value();
  });
  for (ClusterEntry& match : matches) match.path = system + match.path;
  std::ranges::sort(matches, {}, &ClusterEntry::path);
  return matches;
}

uint64_t parts_of(uint64_t whole, uint64_t size) { return (whole + size - 1) / size; }

}  // namespace

std::vector<StoredFile> find_cluster_files(Gateway& gateway, const InputOptions& input,
                                           ReadLog& log) {
  std::vector<StoredFile> files;
  for (const std::string& typed : input.paths) {
    for (auto [path, size, is_folder] : resolve(gateway, typed)) {
      if (!is_folder) {
        files.push_back({path, size});
        continue;
      }
      if (!path.ends_with('/')) path += '/';
      if (path == "./") path.clear();
      walk(gateway, path, path.size(), log, files);
    }
  }
  for (const StoredFile& file : files) {
    const std::filesystem::path folder = std::filesystem::path(file.path).parent_path().filename();
    if (input.labels == LabelSource::kFolder && (folder.empty() || folder == "..")) {
      throw Error("{}: with --hadoop, --label-from folder needs the folder's name in the path",
                  file.path);
    }
  }
  return files;
}

std::vector<Split> plan_splits(std::span<const StoredFile> files, uint64_t size,
                               const CanCut& can_cut) {
  const auto cost_of = [](const StoredFile& file) { return file.size + kFileCost; };
  uint64_t total = 1;
  for (const StoredFile& file : files) total += cost_of(file);
  // Any two neighbours together are over `size`, which bounds their number.
  size = std::max(size, parts_of(4 * total, StagePart::kMostParts));
  const uint64_t even = parts_of(total, parts_of(total, size));

  std::vector<Split> splits;
  uint64_t packed = UINT64_MAX;  // Into the last split, if that takes more.
  for (const StoredFile& file : files) {
    if (file.size > size && can_cut(file)) {
      const uint64_t step = parts_of(file.size, parts_of(file.size, size));
      for (StoredFile stretch = file; stretch.begin < file.size; stretch.begin += step) {
        stretch.end = std::min(stretch.begin + step, file.size);
        splits.push_back({{stretch}, stretch.begin != 0});
      }
      packed = UINT64_MAX;
      continue;
    }
    if (packed >= even || packed + cost_of(file) > size) {
      splits.emplace_back();
      packed = 0;
    }
    splits.back().files.push_back(file);
    packed += cost_of(file);
  }
  if (splits.empty()) splits.emplace_back();
  return splits;
}

}  // namespace thresher
