// A segment's keys in byte order, each sharing its start with the one before, in groups.
//
// Most keys are terms. No term holds white space, so keys that start with it are free for other
// uses: one for each document's id, and two whose postings are breaks in the text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "index/spool.h"
#include "index/stored_bytes.h"

namespace thresher {

inline constexpr std::string_view kIdPrefix = " ";
inline constexpr std::string_view kFieldBreak = "\n";
inline constexpr std::string_view kClauseBreak = "\t";

inline bool is_term(std::string_view key) {
  return !key.starts_with(kIdPrefix) && key != kFieldBreak && key != kClauseBreak;
}

// What the key of an id stands for.
struct IdEntry {
  uint32_t document;
  bool is_place;  // The id is `path:line`.

  static IdEntry unpack(uint64_t value) {
    return {static_cast<uint32_t>(value >> 1), (value & 1) != 0};
  }
  uint64_t pack() const { return (uint64_t{document} << 1) | static_cast<uint64_t>(is_place); }
};

// Append entries with these, in key order, and send them to a DictionaryWriter.
void put_term_entry(Bytes& out, std::string_view key, uint64_t postings, uint64_t bytes);
void put_id_entry(Bytes& out, std::string_view key, IdEntry id);

struct DictionaryGroup {
  uint64_t key_start;  // The first eight bytes of its first key, as a big-endian number.
  uint64_t offset;
};

// Each write holds whole entries. Where the writes fall changes nothing.
class DictionaryWriter final : public Sink {
 public:
  DictionaryWriter(Spool& keys, Spool& groups) : keys_(keys), groups_(groups) {}

  void write(std::string_view entries) override;
  uint64_t terms() const { return terms_; }

 private:
  Spool& keys_;
  Spool& groups_;
  Bytes encoded_;
  std::string previous_;
  uint64_t entries_ = 0;
  uint64_t terms_ = 0;
  uint64_t postings_offset_ = 0;
};

struct DictionaryEntry {
  uint32_t postings = 0;  // Zero for an id.
  uint64_t offset = 0;    // Of its postings.
  uint64_t value = 0;     // Their size in bytes, or a packed IdEntry.
};

// Immutable, so thread-safe. Throws DamagedData.
class KeyDictionary {
 public:
  KeyDictionary() = default;
  KeyDictionary(std::string_view keys, std::string_view groups) : keys_(keys), groups_(groups) {}

  size_t groups() const { return groups_.size(); }
  std::string_view first_key(size_t group) const;

 private:
  friend class DictionaryCursor;
  ByteReader group_bytes(size_t group) const;
  // The last group that does not start after `key`, or the first.
  size_t group_for(std::string_view key) const;

  std::string_view keys_;
  StoredArray<DictionaryGroup> groups_;
};

// Walks the keys from the first that is not before `from`.
class DictionaryCursor {
 public:
  DictionaryCursor(const KeyDictionary& dictionary, std::string_view from);

  bool at_end() const { return at_end_; }
  void next();
  // Valid until next().
  std::string_view key() const { return key_; }
  const DictionaryEntry& entry() const { return entry_; }

 private:
  struct Suffix {
    size_t shared;
    std::string_view bytes;
  };
  bool read_entry(Suffix& suffix);

  const KeyDictionary* dictionary_;
  size_t next_group_;
  ByteReader reader_{{}};
  bool at_end_ = false;
  std::string key_;
  DictionaryEntry entry_;
};

}  // namespace thresher
