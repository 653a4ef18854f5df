#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "index/dictionary.h"
#include "index/mapped_file.h"
#include "index/postings_cursor.h"
#include "index/record_store.h"
#include "index/segment_writer.h"

namespace thresher {

// One mapped segment. Opening reads only its two ends. Its contents never change, and it is
// thread-safe. Its documents are numbered from zero.
class Segment {
 public:
  // Throws DamagedData unless the file is the one that `expected` describes.
  Segment(std::string path, const SegmentFile& expected);

  const std::string& path() const { return path_; }
  const SegmentFile& file() const { return file_; }
  uint32_t documents() const { return file_.documents; }
  uint64_t total_length() const { return trailer_.total_length; }
  uint64_t terms() const { return trailer_.terms; }
  float pivot() const { return pivot_of(total_length(), documents()); }
  std::string_view section(Section which) const;

  // By document: its number of words that are not stop words.
  StoredArray<uint32_t> lengths() const { return lengths_; }
  const Store& names() const { return names_; }
  const Store& texts() const { return texts_; }
  const KeyDictionary& dictionary() const { return dictionary_; }

  StoredPostings postings(const DictionaryEntry& entry) const;
  // Empty if the segment lacks the term.
  StoredPostings postings(std::string_view term) const;
  IdEntry id_entry(const DictionaryEntry& entry) const;
  std::optional<IdEntry> find_id(std::string_view id) const;

  // Runs `read`, which reads this segment alone, and adds the path to the DamagedData it throws.
  template <class Read>
  auto reading(Read read) const {
    try {
      return read();
    } catch (const DamagedData& damage) {
      throw_damaged(damage.what());
    }
  }
  // Reads the whole file.
  void verify_checksum() const;

  // For jobs under a memory ceiling, which tell it roughly what they read: keeps the resident part
  // of the file to a few megabytes.
  void note_read(uint64_t bytes) const;

 private:
  [[noreturn]] void throw_damaged(std::string_view sign) const;

  std::string path_;
  SegmentFile file_;
  MappedFile mapping_;
  std::string_view contents_;
  SegmentTrailer trailer_{};
  StoredArray<uint32_t> lengths_;
  Store names_;
  Store texts_;
  KeyDictionary dictionary_;
  mutable std::atomic<uint64_t> read_ = 0;
};

}  // namespace thresher
