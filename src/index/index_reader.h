#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/live_segment.h"

namespace thresher {

// A document's place in one IndexReader. Numbers ascend in the order that documents were added,
// with gaps for deleted ones, and mean nothing to the reader of another commit.
enum class DocumentNumber : uint32_t {};

struct Document {
  std::string id;
  std::string title;
  std::string url;
  // The texts that were analysed, the title among them if it was. Empty if they are not stored.
  std::vector<std::string> fields;

  // Whether the first field is only the title again.
  bool starts_with_title() const { return fields.size() > 1 && fields[0] == title; }
  // The other fields, with a line end between each two.
  std::string text() const;
};

// One commit of an index. Immutable, so thread-safe, and later writes do not disturb it. Opening
// maps the segments without reading them. Whatever meets damage throws DamagedData.
class IndexReader {
 public:
  explicit IndexReader(std::string folder) : IndexReader(std::move(folder), {}) {}

  // Whether this is still the folder's latest commit. It costs one short read.
  bool is_current() const { return manifest_checksum(folder_) == checksum_; }
  // The latest commit, which shares the segments that have not changed.
  std::shared_ptr<const IndexReader> reopened() const;

  const std::string& folder() const { return folder_; }
  const IndexSettings& settings() const { return settings_; }
  // These three leave deleted documents out.
  uint64_t documents() const { return documents_; }
  uint64_t total_length() const { return total_length_; }
  // `term` is as it is stored: folded and stemmed.
  uint64_t document_frequency(std::string_view term) const;

  std::optional<DocumentNumber> find(std::string_view id) const;
  // Every document's number is below this.
  uint32_t number_limit() const { return firsts_.back(); }
  bool holds(DocumentNumber number) const;

  std::span<const LiveSegment> segments() const { return segments_; }
  DocumentNumber number_of(size_t segment, uint32_t document) const {
    return DocumentNumber{firsts_[segment] + document};
  }
  struct Address {
    size_t segment;
    uint32_t document;
  };
  // Throws Error unless holds(number).
  Address address_of(DocumentNumber number) const;

 private:
  IndexReader(std::string folder, std::span<const LiveSegment> open);
  Address locate(uint32_t number) const;

  std::string folder_;
  uint64_t checksum_ = 0;
  IndexSettings settings_;
  std::vector<LiveSegment> segments_;
  std::vector<uint32_t> firsts_{0};  // The number of each segment's first document, and the end.
  uint64_t documents_ = 0;
  uint64_t total_length_ = 0;
};

// Fetches stored documents. It keeps the latest blocks, so reuse one for many. Not thread-safe.
class DocumentReader {
 public:
  explicit DocumentReader(const IndexReader& index) : index_(index) {}

  // Each result is valid until the next call of either method.
  Names names(DocumentNumber number);
  const Document& document(DocumentNumber number);
  // Gives back the memory that a large document took.
  void trim();

 private:
  const IndexReader& index_;
  StoreReader names_;
  StoreReader texts_;
  Document document_;
};

}  // namespace thresher
