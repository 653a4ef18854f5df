#include "index/segment_merger.h"

#include "index/postings_encoder.h"

namespace thresher {
namespace {

void pass_on(Bytes& bytes, Sink& out, size_t least = 0) {
  if (bytes.size() < least) return;
  out.write(view(bytes));
  bytes.clear();
}

constexpr size_t kPiece = 256 * kKiB;

template <class Visit>
void for_documents(std::span<const LiveSegment> segments, Visit visit) {
  for (const LiveSegment& live : segments) {
    auto deleted = live.deleted.begin();
    for (uint32_t document = 0; document < live.file.documents; ++document) {
      if (deleted != live.deleted.end() && *deleted == document) {
        ++deleted;
      } else {
        visit(*live.segment, document);
      }
    }
  }
}

void merge_store(std::span<const LiveSegment> segments, const Store& (Segment::*store)() const,
                 size_t block_size, Sink& out) {
  StoreEncoder encoder(block_size);
  StoreReader reader;
  Bytes pieces;
  for_documents(segments, [&](const Segment& segment, uint32_t document) {
    const std::string_view record = reader.record((segment.*store)(), document);
    segment.note_read(record.size());
    encoder.add(record, pieces);
    pass_on(pieces, out, kPiece);
  });
  encoder.end_run(pieces);
  pass_on(pieces, out);
}

void merge_documents(std::span<const LiveSegment> segments, bool stores_text,
                     SegmentWriter& writer) {
  if (stores_text) merge_store(segments, &Segment::texts, kTextBlockSize, writer.texts());
  merge_store(segments, &Segment::names, kNameBlockSize, writer.names());
  uint64_t documents = 0;
  uint64_t total_length = 0;
  for_documents(segments, [&](const Segment& segment, uint32_t document) {
    const uint32_t length = segment.lengths()[document];
    write_fixed(writer.lengths(), length);
    ++documents;
    total_length += length;
  });
  writer.end_documents(documents, total_length);
}

class KeyWriter {
 public:
  KeyWriter(std::span<const LiveSegment> segments, SegmentWriter& writer)
      : segments_(segments), writer_(writer), encoder_(writer.pivot(), postings_) {
    uint32_t documents = 0;
    for (const LiveSegment& live : segments) {
      firsts_.push_back(std::exchange(documents, documents + live.live_documents()));
    }
  }

  void write_all() {
    for (KeyMerger keys(segments_, ""); keys.next();) {
      uint64_t postings = 0;
      for (const KeyMerger::Holder& holder : keys.holders()) {
        if (holder.entry.postings == 0) {
          add_id(keys.key(), holder);
        } else {
          postings += add_postings(holder);
        }
      }
      if (postings != 0) put_term_entry(entries_, keys.key(), postings, encoder_.end_term());
      pass_on(entries_, writer_.dictionary(), kPiece);
    }
    pass_on(postings_, writer_.postings());
    pass_on(entries_, writer_.dictionary());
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
          encoder_.room();
          encoder_.add(firsts_[holder.segment] + rank, static_cast<uint32_t>(positions.size()),
                       lengths[document]);
          uint32_t* gap = encoder_.add_gaps(positions.size());
          uint32_t next = 0;
          for (const uint32_t position : positions) {
            *gap++ = position - std::exchange(next, position + 1);
          }
          ++added;
          pass_on(postings_, writer_.postings(), kPiece);
        });
    return added;
  }

  std::span<const LiveSegment> segments_;
  SegmentWriter& writer_;
  std::vector<uint32_t> firsts_;  // The new number of each segment's first document.
  Bytes postings_;
  Bytes entries_;
  PostingsEncoder encoder_;
  Buffer<uint32_t> room_;
};

}  // namespace

SegmentFile merge_segments(std::span<const LiveSegment> segments, bool stores_text, Sink& out,
                           const std::string& scratch_folder) {
  for (const LiveSegment& live : segments) live.segment->verify_checksum();
  SegmentWriter writer(out, scratch_folder);
  merge_documents(segments, stores_text, writer);
  KeyWriter(segments, writer).write_all();
  return writer.finish();
}

}  // namespace thresher
