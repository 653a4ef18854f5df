#include "index/index_writer.h"

#include <sys/stat.h>

#include "base/units.h"
#include "formats/faults.h"
#include "index/merge_policy.h"
#include "index/segment_merger.h"
#include "input/open_files.h"

namespace thresher {
namespace {

// What a look-up in a dictionary may bring into memory, when the next is for a later key.
constexpr uint64_t kLookUpBytes = 16 * kKiB;

// Fails with the reader's own message, before the folder is judged as a place for a new index.
std::string required_if(bool must_exist, const std::string& folder) {
  if (must_exist && !is_index(folder)) read_manifest(folder);
  return folder;
}

bool can_read_twice(const std::string& path) {
  struct stat status{};
  return path != "-" && stat(path.c_str(), &status) == 0 &&
         (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

}  // namespace

IndexWriter::IndexWriter(const std::string& folder, WriteMode mode, IndexSettings settings)
    : folder_(required_if(mode == WriteMode::kChange, folder), mode != WriteMode::kChange),
      settings_(std::move(settings)) {
  if (mode == WriteMode::kReplace || !is_index(folder)) return;
  if (mode == WriteMode::kCreate) {
    throw Error("{}: there is an index here already; add --append or --replace", folder);
  }
  Manifest manifest = read_manifest(folder);
  settings_ = std::move(manifest.settings);
  segments_ = open_segments(folder, std::move(manifest.segments));
  removed_.resize(segments_.size());
}

uint64_t IndexWriter::documents() const {
  uint64_t documents = 0;
  for (const LiveSegment& live : segments_) documents += live.live_documents();
  return documents;
}

void IndexWriter::add(Runner& runner) {
  settle_deletions();
  const SegmentEntry entry = folder_.add_segment(
      [&](Sink& out) { return build_segment(runner, settings_, out, folder_.path()); });
  LiveSegment added = open_segments(folder_.path(), {entry})[0];
  uint64_t numbers = entry.file.documents;
  for (const LiveSegment& live : segments_) numbers += live.file.documents;
  if (numbers > kMostDocuments) {
    throw Error("{}: an index holds at most {}; start another", folder_.path(),
                format_count(kMostDocuments, "document"));
  }
  runner.totals().add(counter::kReplaced, segments_.empty() ? 0 : remove_replaced(*added.segment));
  segments_.push_back(std::move(added));
  removed_.emplace_back();
}

// The ids of two segments leapfrog, so the cost follows the smaller one.
uint64_t IndexWriter::remove_replaced(const Segment& added) {
  uint64_t replaced = 0;
  for (size_t index = 0; index < segments_.size(); ++index) {
    const LiveSegment& live = segments_[index];
    const Segment& old = *live.segment;
    const auto catch_up = [](const Segment& segment, DictionaryCursor& cursor,
                             std::string_view key) {
      cursor.next();
      segment.note_read(key.size());
      if (cursor.at_end() || cursor.key() >= key) return;
      cursor = DictionaryCursor(segment.dictionary(), key);
      segment.note_read(kLookUpBytes);
      require_intact(cursor.at_end() || cursor.key() >= key, "keys are out of order");
    };
    const auto at_id = [](const DictionaryCursor& cursor) {
      return !cursor.at_end() && cursor.key().starts_with(kIdPrefix);
    };
    old.reading([&] {
      DictionaryCursor ours(added.dictionary(), kIdPrefix);
      for (DictionaryCursor theirs(old.dictionary(), kIdPrefix); at_id(ours) && at_id(theirs);) {
        if (theirs.key() < ours.key()) {
          catch_up(old, theirs, ours.key());
          continue;
        }
        if (theirs.key() == ours.key()) {
          const uint32_t document = old.id_entry(theirs.entry()).document;
          if (!live.is_deleted(document)) {
            if (added.id_entry(ours.entry()).is_place) {
              throw Error(
                  "{}: the index has a document with this id, which is only a place in a file and "
                  "may now be another text; give the records ids with --id-field, or use --replace",
                  excerpt(ours.key().substr(kIdPrefix.size())));
            }
            removed_[index].push_back(document);
            ++replaced;
          }
        }
        catch_up(added, ours, theirs.key());
      }
    });
  }
  return replaced;
}

bool IndexWriter::remove(std::string_view id) {
  bool found = false;
  for (size_t index = 0; index < segments_.size(); ++index) {
    const std::optional<IdEntry> entry = segments_[index].segment->find_id(id);
    if (!entry || segments_[index].is_deleted(entry->document)) continue;
    removed_[index].push_back(entry->document);
    found = true;
  }
  return found;
}

void IndexWriter::settle_deletions() {
  for (size_t index = 0; index < segments_.size(); ++index) {
    LiveSegment& live = segments_[index];
    Buffer<uint32_t> removed = std::move(removed_[index]);
    std::ranges::sort(removed);
    removed.truncate(std::ranges::unique(removed).begin());
    for (const uint32_t document : removed)
      live.deleted_length += live.segment->lengths()[document];
    std::vector<uint32_t> deleted;
    std::ranges::merge(live.deleted, removed, std::back_inserter(deleted));
    live.deleted = std::move(deleted);
  }
  std::erase_if(segments_, [](const LiveSegment& live) { return live.live_documents() == 0; });
  removed_.resize(segments_.size());
}

void IndexWriter::commit(Runner& runner) {
  settle_deletions();
  while (const std::optional<SegmentRange> range = next_merge(segments_)) {
    const auto first = segments_.begin() + static_cast<ptrdiff_t>(range->first);
    const SegmentEntry merged = folder_.add_segment([&](Sink& out) {
      return merge_segments(runner, {first, range->count}, settings_.stores_text, out,
                            folder_.path());
    });
    *first = open_segments(folder_.path(), {merged})[0];
    segments_.erase(first + 1, first + static_cast<ptrdiff_t>(range->count));
  }
  removed_.resize(segments_.size());
  folder_.commit({settings_, {segments_.begin(), segments_.end()}});
}

DuplicateId with_places(const DuplicateId& fault, const InputOptions& input, size_t threads) {
  if (!std::ranges::all_of(input.paths, can_read_twice)) return fault;
  const std::unique_ptr<Source> source = open_files(input, {}, threads);
  std::array<std::string, 2> places;
  uint64_t first = 0;
  for (std::unique_ptr<Chunk> chunk; places[1].empty() && (chunk = source->next(kMiB));) {
    for (Batch batch = chunk->next(); !batch.empty(); batch = chunk->next()) {
      for (size_t which = 0; which < places.size(); ++which) {
        const uint64_t index = fault.records()[which] - first;
        if (index < batch.size()) places[which] = chunk->place(index);
      }
      first += batch.size();
    }
  }
  return {fault.id(), fault.records(), places};
}

}  // namespace thresher
