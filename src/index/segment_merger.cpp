#include "index/segment_merger.h"

#include "index/key_merger.h"
#include "index/postings_encoder.h"

namespace thresher {
namespace {

// The documents of one segment from `begin` up to `end`.
struct DocumentRange {
  const LiveSegment* live;
  uint32_t begin;
  uint32_t end;
};

// Cuts about every megabyte of stored text or, without text, of names.
std::vector<DocumentRange> document_ranges(std::span<const LiveSegment> segments,
                                           bool stores_text) {
  std::vector<DocumentRange> ranges;
  for (const LiveSegment& live : segments) {
    const Store& store = stores_text ? live.segment->texts() : live.segment->names();
    StoreBlock first{};
    for (size_t index = 1; index < store.table.size(); ++index) {
      const StoreBlock next = store.table[index];
      if (next.offset < first.offset + kMiB && index + 1 < store.table.size()) continue;
      ranges.push_back({&live, first.first_record, next.first_record});
      live.segment->note_read(4 * kKiB);
      first = next;
    }
  }
  return ranges;
}

// Passes records from one store on to another.
class RecordCopier {
 public:
  RecordCopier(const Segment& segment, const Store& store, size_t block_size, Bytes& out)
      : segment_(segment), store_(store), encoder_(block_size), out_(out) {}

  void copy(uint32_t document) {
    if (document >= block_.end) {
      block_ = store_.block_of(document);
      const bool is_copied =
          block_.end - block_.first == 1 && encoder_.add_block(block_.bytes, out_);
      segment_.note_read(block_.bytes.size());
      if (is_copied) return;
    }
    encoder_.add(reader_.record(store_, document), out_);
  }
  void finish() { encoder_.end_run(out_); }

 private:
  const Segment& segment_;
  const Store& store_;
  Store::Block block_;
  StoreReader reader_;
  StoreEncoder encoder_;
  Bytes& out_;
};

void copy_documents(const DocumentRange& range, bool stores_text, Task& task) {
  const Segment& segment = *range.live->segment;
  RecordCopier texts(segment, segment.texts(), kTextBlockSize, task.output(kTextsOut));
  RecordCopier names(segment, segment.names(), kNameBlockSize, task.output(kNamesOut));
  for (uint32_t document = range.begin; document < range.end; ++document) {
    if (range.live->is_deleted(document)) continue;
    if (stores_text) texts.copy(document);
    names.copy(document);
    put_fixed(task.output(kLengthsOut), segment.lengths()[document]);
    task.offer_output();
  }
  texts.finish();
  names.finish();
}

class KeyCopier {
 public:
  KeyCopier(std::span<const LiveSegment> segments, float pivot, Task& task)
      : segments_(segments),
        task_(task),
        entries_(task.output(kDictionaryOut)),
        encoder_(pivot, task.output(kPostingsOut)) {
    uint32_t documents = 0;
    for (const LiveSegment& live : segments) {
      firsts_.push_back(std::exchange(documents, documents + live.live_documents()));
    }
  }

  void copy(const KeyRange& range) {
    for (KeyMerger keys(segments_, range); keys.next();) {
      uint64_t postings = 0;
      for (const KeyMerger::Holder& holder : keys.holders()) {
        if (holder.entry.postings == 0) {
          add_id(keys.key(), holder);
        } else {
          postings += add_postings(holder);
        }
      }
      if (postings != 0) put_term_entry(entries_, keys.key(), postings, encoder_.end_term());
      task_.offer_output();
    }
  }

 private:
  void add_id(std::string_view key, const KeyMerger::Holder& holder) {
    const LiveSegment& live = segments_[holder.segment];
    IdEntry id = live.segment->id_entry(holder.entry);
    if (live.is_deleted(id.document)) return;
    id.document += firsts_[holder.segment] - live.deleted_before(id.document);
    put_id_entry(entries_, key, id);
  }

  uint64_t add_postings(const KeyMerger::Holder& holder) {
    const LiveSegment& live = segments_[holder.segment];
    const StoredArray<uint32_t> lengths = live.segment->lengths();
    uint64_t added = 0;
    live.for_postings(
        live.segment->postings(holder.entry),
        [&](PostingsCursor& cursor, uint32_t index, uint32_t document, uint32_t rank) {
          const std::span<const uint32_t> positions = cursor.positions(index, room_);
          encoder_.make_room();
          encoder_.add(firsts_[holder.segment] + rank, static_cast<uint32_t>(positions.size()),
                       lengths[document]);
          uint32_t* gap = encoder_.add_gaps(positions.size());
          uint32_t next = 0;
          for (const uint32_t position : positions) {
            *gap++ = position - std::exchange(next, position + 1);
          }
          if (++added % kBlockSize == 0) task_.offer_output();
        });
    return added;
  }

  std::span<const LiveSegment> segments_;
  Task& task_;
  std::vector<uint32_t> firsts_;  // The new number of each segment's first document.
  Bytes& entries_;
  PostingsEncoder encoder_;
  Buffer<uint32_t> room_;
};

}  // namespace

SegmentFile merge_segments(Runner& runner, std::span<const LiveSegment> segments, bool stores_text,
                           Sink& out, const std::string& scratch_folder) {
  uint64_t documents = 0;
  uint64_t total_length = 0;
  for (const LiveSegment& live : segments) {
    live.segment->verify_checksum();
    documents += live.live_documents();
    total_length += live.segment->total_length() - live.deleted_length;
  }
  SegmentWriter writer(out, scratch_folder);
  const std::vector<DocumentRange> ranges = document_ranges(segments, stores_text);
  runner.for_each(
      "merging", ranges.size(),
      [&](Task& task) { copy_documents(ranges[task.number()], stores_text, task); },
      writer.document_outputs());
  writer.end_documents(documents, total_length);
  const std::vector<KeyRange> keys = key_ranges(segments);
  runner.for_each(
      "merging", keys.size(),
      [&](Task& task) { KeyCopier(segments, writer.pivot(), task).copy(keys[task.number()]); },
      writer.key_outputs());
  return writer.finish();
}

}  // namespace thresher
