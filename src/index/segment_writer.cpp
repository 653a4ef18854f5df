#include "index/segment_writer.h"

#include "base/units.h"
#include "index/postings_format.h"

namespace thresher {

void SegmentWriter::Gatherer::write(std::string_view bytes) {
  constexpr size_t kGoodWrite = 128 * kKiB;
  if (bytes.size() >= kGoodWrite || held_.size() >= 2 * kGoodWrite) flush();
  if (bytes.size() >= kGoodWrite) {
    out_.write(bytes);
  } else {
    held_.append(bytes);
  }
}

void SegmentWriter::Gatherer::flush() {
  if (!held_.empty()) out_.write(view(held_));
  held_.clear();
}

SegmentWriter::SegmentWriter(Sink& out, const std::string& scratch_folder)
    : gatherer_(out),
      frame_(gatherer_, kSegmentFile),
      text_table_(scratch_folder),
      name_blocks_(scratch_folder),
      name_table_(scratch_folder),
      lengths_(scratch_folder),
      keys_(scratch_folder),
      groups_(scratch_folder),
      texts_(kTextBlockSize, frame_, text_table_),
      names_(kNameBlockSize, name_blocks_, name_table_),
      dictionary_(keys_, groups_) {}

void SegmentWriter::end_documents(uint64_t documents, uint64_t total_length) {
  if (documents > kMostDocuments) {
    throw Error("an index holds at most {}; split the input",
                format_count(kMostDocuments, "document"));
  }
  texts_.finish();
  names_.finish();
  trailer_.ends[kTextBlocks] = frame_.size();
  trailer_.documents = documents;
  trailer_.total_length = total_length;
}

float SegmentWriter::pivot() const { return pivot_of(trailer_.total_length, trailer_.documents); }

SegmentFile SegmentWriter::finish() {
  size_t section = kPostingsSection;
  trailer_.ends[section] = frame_.size();
  for (Spool* spool : {&text_table_, &name_blocks_, &name_table_, &lengths_, &keys_, &groups_}) {
    spool->drain(frame_);
    trailer_.ends[++section] = frame_.size();
  }
  trailer_.terms = dictionary_.terms();
  write_fixed(frame_, trailer_);
  const SegmentFile file{.bytes = frame_.size(),
                         .checksum = frame_.finish(),
                         .documents = static_cast<uint32_t>(trailer_.documents)};
  gatherer_.flush();
  return file;
}

}  // namespace thresher
