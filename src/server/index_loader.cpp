#include "server/index_loader.h"

#include <algorithm>
#include <map>

#include "server/file_stamp.h"
#include "server/mapping_guard.h"
#include "server/served_index.h"

namespace thresher {
namespace {

class IndexLoader {
 public:
  IndexLoader(std::string folder, size_t cache) : folder_(std::move(folder)), cache_(cache) {}

  std::shared_ptr<const Edition> operator()() {
    if (index_ && is_overwritten()) index_ = nullptr;
    try {
      return index_ && index_->is_current() ? nullptr : load();
    } catch (const Error& problem) {
      if (index_) throw;
      throw EditionLost(problem.what());
    }
  }

 private:
  // Whether bytes under the mappings may have changed. A file that is removed, or replaced by
  // another, stays as it was for those who have it open.
  bool is_overwritten() const {
    return lost_pages() != lost_pages_ || std::ranges::any_of(stamps_, [](const auto& known) {
             const FileStamp now = FileStamp::of(known.first);
             return now.is_same_file(known.second) && now != known.second;
           });
  }

  std::shared_ptr<const Edition> load() {
    const uint64_t lost = lost_pages();
    const auto next = index_ ? index_->reopened() : std::make_shared<const IndexReader>(folder_);
    std::map<std::string, FileStamp> stamps;
    for (const LiveSegment& live : next->segments()) {
      const std::string& path = live.segment->path();
      const bool is_known = index_ && std::ranges::count(index_->segments(), live.segment,
                                                         &LiveSegment::segment) != 0;
      stamps[path] = is_known ? stamps_[path] : FileStamp::of(path);
      if (has_loaded_ && !is_known) live.segment->verify_checksum();
    }
    auto edition = std::make_shared<ServedIndex>(next, lost, cache_);
    index_ = next;
    stamps_ = std::move(stamps);
    lost_pages_ = lost;
    has_loaded_ = true;
    return edition;
  }

  std::string folder_;
  size_t cache_;
  std::shared_ptr<const IndexReader> index_;  // The one in service, if that can be trusted.
  std::map<std::string, FileStamp> stamps_;   // Of its segments, by path.
  uint64_t lost_pages_ = 0;
  bool has_loaded_ = false;
};

}  // namespace

EditionLoader index_loader(std::string folder, size_t cache) {
  guard_mappings();
  return IndexLoader(std::move(folder), cache);
}

}  // namespace thresher
