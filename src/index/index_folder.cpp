#include "index/index_folder.h"

#include <algorithm>
#include <filesystem>
#include <future>
#include <vector>

#include "base/file_lock.h"
#include "base/file_system.h"
#include "base/output_file.h"

namespace thresher {
namespace {

std::vector<std::string> names_in(const std::string& folder) {
  std::error_code fault;
  const std::filesystem::directory_iterator entries(folder, fault);
  if (fault) throw Error("{}: cannot hold an index: {}", folder, fault.message());
  std::vector<std::string> names;
  for (const auto& entry : entries) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

// As temporary_name() makes them.
bool is_temporary(std::string_view name) {
  return name.starts_with(".thresher-") && name.ends_with(".tmp");
}

bool create_if_missing(const std::string& path) {
  std::error_code unknown;
  if (std::filesystem::exists(path, unknown)) return false;
  file_system().create_folder(path);
  return true;
}

File lock_folder(const std::string& path) {
  if (std::optional<File> lock = lock_path(path, IfLocked::kGiveUp)) return std::move(*lock);
  throw Error("{}: another writer is changing this index; try again when it has finished", path);
}

// Syncs what has been written while more is, so that the last sync has little to wait for. Merely
// starting the writes would leave it all that the disk, or a virtual disk's host, has cached.
class EagerSink final : public Sink {
 public:
  explicit EagerSink(File& file) : file_(file) {}

  void write(std::string_view bytes) override {
    constexpr size_t kStretch = 2 * kMiB;
    file_.write(bytes);
    unsynced_ += bytes.size();
    if (unsynced_ < kStretch) return;
    if (sync_.valid() && sync_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      return;
    }
    finish();
    unsynced_ = 0;
    sync_ = std::async(std::launch::async, [this] { file_.sync(); });
  }

  // Throws what the latest sync did, since the system reports a lost write only once.
  void finish() {
    if (sync_.valid()) sync_.get();
  }

 private:
  File& file_;
  size_t unsynced_ = 0;
  std::future<void> sync_;
};

}  // namespace

IndexFolder::IndexFolder(std::string path, bool create)
    : path_(std::move(path)),
      created_(create && create_if_missing(path_)),
      lock_(lock_folder(path_)) {
  const bool has_index = is_index(path_);
  for (const std::string& name : names_in(path_)) {
    const std::optional<uint64_t> number = segment_number(name);
    next_number_ = std::max(next_number_, number.value_or(0) + 1);
    if (!has_index && !number && !is_temporary(name)) {
      throw Error("{}: this folder holds other files, such as {}; name a new or empty one", path_,
                  name);
    }
  }
  remove_leftovers();
}

IndexFolder::~IndexFolder() {
  try {
    remove_leftovers();
    if (created_ && !is_index(path_)) file_system().remove(path_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next writer tries again.
  }
}

// It goes by the manifest that is there, since a commit that failed may yet have replaced it.
void IndexFolder::remove_leftovers() {
  std::vector<std::string> names = names_in(path_);
  std::erase_if(names,
                [](const auto& name) { return !segment_number(name) && !is_temporary(name); });
  if (is_index(path_)) {
    try {
      for (const SegmentEntry& entry : read_manifest(path_).segments) {
        std::erase_if(names,
                      [&](const auto& name) { return segment_number(name) == entry.number; });
      }
    } catch (const Error&) {
      return;  // There is no telling what a damaged or newer manifest needs.
    }
  }
  if (names.empty()) return;
  // Until this, a power cut could bring back a manifest that needs them.
  file_system().sync_folder(path_);
  for (const std::string& name : names) file_system().remove(path_ + '/' + name);
}

SegmentEntry IndexFolder::add_segment(const std::function<SegmentFile(Sink&)>& write) {
  const uint64_t number = next_number_++;
  OutputFiles files;
  EagerSink out(files.add(segment_path(path_, number), OutputFiles::Durability::kSynced));
  const SegmentFile file = write(out);
  out.finish();
  files.commit();
  return {number, file};
}

void IndexFolder::commit(const Manifest& manifest) {
  if (!is_index(path_)) file_system().sync_folder(path_ + "/..");
  OutputFiles files;
  write_manifest(manifest, files.add(manifest_path(path_), OutputFiles::Durability::kSynced));
  files.commit();
}

}  // namespace thresher
