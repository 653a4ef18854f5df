#include "index/dictionary.h"

#include <algorithm>
#include <array>

namespace thresher {
namespace {

constexpr uint64_t kGroupSize = 32;
// An entry starts with a byte of two lengths, of which each may go on in a varint.
constexpr size_t kLongLength = 15;

uint64_t start_of(std::string_view key) {
  std::array<char, sizeof(uint64_t)> start{};
  key.copy(start.data(), start.size());
  return big_endian(load<uint64_t>(start.data()));
}

size_t shared_length(std::string_view a, std::string_view b) {
  return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

struct Lengths {
  size_t shared;
  size_t rest;
};

char* store_lengths(char* out, Lengths lengths) {
  *out++ = static_cast<char>((std::min(lengths.shared, kLongLength) << 4) |
                             std::min(lengths.rest, kLongLength));
  if (lengths.shared >= kLongLength) out = store_varint(out, lengths.shared - kLongLength);
  if (lengths.rest >= kLongLength) out = store_varint(out, lengths.rest - kLongLength);
  return out;
}

[[gnu::always_inline]] inline Lengths read_lengths(ByteReader& reader) {
  const size_t both = reader.fixed<uint8_t>();
  Lengths lengths{both >> 4, both & kLongLength};
  if (lengths.shared == kLongLength) lengths.shared += reader.varint();
  if (lengths.rest == kLongLength) lengths.rest += reader.varint();
  return lengths;
}

}  // namespace

void put_term_entry(Bytes& out, std::string_view key, uint64_t postings, uint64_t bytes) {
  put_string(out, key);
  put_fixed(out, static_cast<uint32_t>(postings));
  put_fixed(out, bytes);
}

void put_id_entry(Bytes& out, std::string_view key, IdEntry id) {
  put_term_entry(out, key, 0, id.pack());
}

void DictionaryWriter::write(std::string_view entries) {
  std::string_view previous = previous_;
  for (ByteReader reader(entries); !reader.empty();) {
    const std::string_view key = reader.string();
    const auto postings = reader.fixed<uint32_t>();
    const auto value = reader.fixed<uint64_t>();
    if (entries_++ % kGroupSize == 0) {
      write_fixed(groups_, DictionaryGroup{start_of(key), keys_.size() + encoded_.size()});
      put_varint(encoded_, postings_offset_);
      previous = {};
    }
    const size_t shared = shared_length(key, previous);
    char* out = encoded_.extend(key.size() + (5 * kMaxVarintSize));
    out = store_lengths(out, {shared, key.size() - shared});
    out += key.copy(out, key.size(), shared);
    encoded_.truncate(store_varint(store_varint(out, postings), value));
    if (postings != 0) postings_offset_ += value;
    terms_ += static_cast<uint64_t>(is_term(key));
    previous = key;
  }
  previous_ = std::string(previous);
  keys_.write(view(encoded_));
  encoded_.clear();
}

ByteReader KeyDictionary::group_bytes(size_t group) const {
  const uint64_t end = group + 1 < groups() ? groups_[group + 1].offset : keys_.size();
  return ByteReader(stored_range(keys_, groups_[group].offset, end));
}

std::string_view KeyDictionary::first_key(size_t group) const {
  ByteReader reader = group_bytes(group);
  reader.varint();
  return reader.bytes(read_lengths(reader).rest);
}

size_t KeyDictionary::group_for(std::string_view key) const {
  const uint64_t start = start_of(key);
  const size_t after = first_not(0, groups(), [&](size_t group) {
    const uint64_t other = groups_[group].key_start;
    if (other == start) [[unlikely]] {
      return first_key(group) <= key;
    }
    return other < start;
  });
  return std::max<size_t>(after, 1) - 1;
}

// Passes over keys without building them: `matched` is how much of `from` the latest one has.
DictionaryCursor::DictionaryCursor(const KeyDictionary& dictionary, std::string_view from)
    : dictionary_(&dictionary), next_group_(dictionary.group_for(from)) {
  size_t matched = 0;
  for (Suffix suffix{}; read_entry(suffix);) {
    if (suffix.shared > matched) continue;
    const std::string_view wanted = from.substr(suffix.shared);
    const size_t same = shared_length(suffix.bytes, wanted);
    matched = suffix.shared + same;
    if (same == wanted.size() ||
        (same < suffix.bytes.size() &&
         static_cast<uint8_t>(suffix.bytes[same]) > static_cast<uint8_t>(wanted[same]))) {
      key_.assign(from.substr(0, suffix.shared)).append(suffix.bytes);
      return;
    }
  }
}

void DictionaryCursor::next() {
  Suffix suffix{};
  if (!read_entry(suffix)) return;
  require_intact(suffix.shared <= key_.size(), "a key shares too much");
  key_.resize(suffix.shared);
  key_ += suffix.bytes;
}

[[gnu::always_inline]] inline bool DictionaryCursor::read_entry(Suffix& suffix) {
  if (entry_.postings != 0) entry_.offset += entry_.value;
  if (reader_.empty()) {
    at_end_ = next_group_ >= dictionary_->groups();
    if (at_end_) return false;
    reader_ = dictionary_->group_bytes(next_group_++);
    entry_.offset = reader_.varint();
  }
  const Lengths lengths = read_lengths(reader_);
  suffix = {lengths.shared, reader_.bytes(lengths.rest)};
  entry_.postings = static_cast<uint32_t>(reader_.varint());
  entry_.value = reader_.varint();
  return true;
}

}  // namespace thresher
