#include "index/index_reader.h"

namespace thresher {

std::string Document::text() const {
  std::string joined;
  const size_t first = starts_with_title() ? 1 : 0;
  for (size_t index = first; index < fields.size(); ++index) {
    if (index != first) joined += '\n';
    joined += fields[index];
  }
  return joined;
}

IndexReader::IndexReader(std::string folder, std::span<const LiveSegment> open)
    : folder_(std::move(folder)) {
  while (true) {
    Manifest manifest = read_manifest(folder_);
    checksum_ = manifest.checksum;
    settings_ = std::move(manifest.settings);
    try {
      segments_ = open_segments(folder_, std::move(manifest.segments), open);
      break;
    } catch (const Error&) {
      // A writer removes segments once a newer manifest has no need of them.
      if (is_current()) throw;
    }
  }
  for (const LiveSegment& live : segments_) {
    firsts_.push_back(firsts_.back() + live.file.documents);
    documents_ += live.live_documents();
    total_length_ += live.segment->total_length() - live.deleted_length;
  }
}

std::shared_ptr<const IndexReader> IndexReader::reopened() const {
  return std::make_shared<const IndexReader>(IndexReader(folder_, segments_));
}

uint64_t IndexReader::document_frequency(std::string_view term) const {
  uint64_t frequency = 0;
  if (!is_term(term)) return frequency;
  for (const LiveSegment& live : segments_) {
    frequency +=
        live.segment->reading([&] { return live.frequency(live.segment->postings(term)); });
  }
  return frequency;
}

std::optional<DocumentNumber> IndexReader::find(std::string_view id) const {
  for (size_t index = 0; index < segments_.size(); ++index) {
    const std::optional<IdEntry> entry = segments_[index].segment->find_id(id);
    if (entry && !segments_[index].is_deleted(entry->document)) {
      return number_of(index, entry->document);
    }
  }
  return std::nullopt;
}

IndexReader::Address IndexReader::locate(uint32_t number) const {
  const auto segment =
      static_cast<size_t>(std::ranges::upper_bound(firsts_, number) - firsts_.begin() - 1);
  return {segment, number - firsts_[segment]};
}

bool IndexReader::holds(DocumentNumber number) const {
  const Address address = locate(static_cast<uint32_t>(number));
  return address.segment < segments_.size() &&
         !segments_[address.segment].is_deleted(address.document);
}

IndexReader::Address IndexReader::address_of(DocumentNumber number) const {
  if (!holds(number)) {
    throw Error("{}: there is no document number {}", folder_, static_cast<uint32_t>(number));
  }
  return locate(static_cast<uint32_t>(number));
}

Names DocumentReader::names(DocumentNumber number) {
  const IndexReader::Address address = index_.address_of(number);
  const Segment& segment = *index_.segments()[address.segment].segment;
  return segment.reading(
      [&] { return Names::read(names_.record(segment.names(), address.document)); });
}

void DocumentReader::trim() {
  if (texts_.memory() < kLargeBlock) return;
  texts_ = {};
  document_.fields.clear();
}

const Document& DocumentReader::document(DocumentNumber number) {
  const Names stored = names(number);
  document_.id = stored.id;
  document_.title = stored.title;
  document_.url = stored.url;
  if (!index_.settings().stores_text) return document_;
  const IndexReader::Address address = index_.address_of(number);
  const Segment& segment = *index_.segments()[address.segment].segment;
  std::vector<std::string>& fields = document_.fields;
  size_t count = 0;
  segment.reading([&] {
    for (ByteReader reader(texts_.record(segment.texts(), address.document)); !reader.empty();) {
      if (count == fields.size()) fields.emplace_back();
      fields[count++] = reader.string();
    }
  });
  fields.resize(count);
  return document_;
}

}  // namespace thresher
