#include "index/segment.h"

#include "base/discard.h"

namespace thresher {

Segment::Segment(std::string path, const SegmentFile& expected)
    : path_(std::move(path)), file_(expected), mapping_(path_) {
  // The manifest vouches for the kind of file, so a wrong start is damage too.
  if (!mapping_.bytes().starts_with(kSegmentFile.magic)) throw_damaged("wrong start");
  const Frame frame = open_frame(mapping_.bytes(), kSegmentFile, path_, Verify::kLength);
  contents_ = frame.contents;
  reading([&] {
    require_intact(frame.checksum == file_.checksum && contents_.size() == file_.bytes &&
                       contents_.size() >= sizeof trailer_,
                   "it is not the one that the manifest lists");
    contents_.remove_suffix(sizeof trailer_);
    trailer_ = load<SegmentTrailer>(contents_.data() + contents_.size());
    section(kPostingsSection);
    lengths_ = StoredArray<uint32_t>(section(kLengths));
    names_ = {section(kNameBlocks), StoredArray<StoreBlock>(section(kNameTable))};
    texts_ = {section(kTextBlocks), StoredArray<StoreBlock>(section(kTextTable))};
    dictionary_ = {section(kDictionaryKeys), section(kDictionaryGroups)};
    require_intact(trailer_.documents == documents() && documents() <= kMostDocuments &&
                       lengths_.size() == documents() && names_.table.size() != 0 &&
                       texts_.table.size() != 0 && names_.size() == documents(),
                   "its sections disagree");
  });
}

std::string_view Segment::section(Section which) const {
  return stored_range(contents_, which == 0 ? 0 : trailer_.ends[which - 1], trailer_.ends[which]);
}

StoredPostings Segment::postings(const DictionaryEntry& entry) const {
  return {stored_range(section(kPostingsSection), entry.offset, entry.offset + entry.value),
          entry.postings, documents()};
}

StoredPostings Segment::postings(std::string_view term) const {
  const DictionaryCursor cursor(dictionary_, term);
  return !cursor.at_end() && cursor.key() == term ? postings(cursor.entry()) : StoredPostings();
}

IdEntry Segment::id_entry(const DictionaryEntry& entry) const {
  const IdEntry id = IdEntry::unpack(entry.value);
  require_intact(entry.postings == 0 && id.document < documents(), "an id has no document");
  return id;
}

std::optional<IdEntry> Segment::find_id(std::string_view id) const {
  const std::string key = std::string(kIdPrefix).append(id);
  return reading([&]() -> std::optional<IdEntry> {
    const DictionaryCursor cursor(dictionary_, key);
    if (cursor.at_end() || cursor.key() != key) return std::nullopt;
    return id_entry(cursor.entry());
  });
}

void Segment::verify_checksum() const {
  Discard nowhere;
  FrameWriter frame(nowhere, kSegmentFile);
  const std::string_view contents = mapping_.bytes().substr(FrameWriter::kHeaderSize, file_.bytes);
  for (size_t offset = 0; offset < contents.size(); offset += kMiB) {
    frame.write(contents.substr(offset, kMiB));
    note_read(kMiB);
  }
  mapping_.release_pages();
  if (frame.finish() != file_.checksum) throw_damaged("wrong checksum");
}

void Segment::note_read(uint64_t bytes) const {
  constexpr uint64_t kMostResident = 2 * kMiB;
  if (read_.fetch_add(bytes, std::memory_order_relaxed) + bytes < kMostResident) return;
  read_ = 0;
  mapping_.release_pages();
}

void Segment::throw_damaged(std::string_view sign) const {
  throw DamagedData("{}: the index is damaged ({}); restore or rebuild it", path_, sign);
}

}  // namespace thresher
