#include "engine/block.h"

#include <cassert>

namespace thresher {
namespace {

constexpr uint32_t kPageEntries = 128;
constexpr uint64_t kPageBytes = 16 * kKiB;

std::string_view key_at(const Block& block, size_t offset) {
  return ByteReader(view(block.keys).substr(offset)).string();
}

}  // namespace

std::string number_key(uint64_t number) {
  std::string key(sizeof number, '\0');
  store(key.data(), big_endian(number));
  return key;
}

void BlockBuilder::add(std::string_view key, uint64_t count, Origin origin) {
  add_entry(key, count, block_.payloads.size() - payload_end_, origin);
}

void BlockBuilder::add_entry(std::string_view key, uint64_t count, uint64_t payload_size,
                             Origin origin) {
  assert(block_.entries == 0 || key_at(block_, last_entry_) <= key);
  Bytes& keys = block_.keys;
  if (page_.entries == 0) {
    page_begin_ = keys.size();
    keys.extend(sizeof page_);
  }
  last_entry_ = keys.size();
  char* out = store_varint(keys.extend(key.size() + (4 * kMaxVarintSize)), key.size());
  out += key.copy(out, key.size());
  out = store_varint(out, count);
  out = store_varint(out, payload_size);
  keys.truncate(
      store_varint(out, static_cast<uint64_t>(origin) ^ static_cast<uint64_t>(block_.origin)));

  payload_end_ += payload_size;
  page_.payload_bytes += payload_size;
  ++block_.entries;
  if (++page_.entries == kPageEntries ||
      keys.size() - page_begin_ + page_.payload_bytes >= kPageBytes) {
    end_page();
  }
}

void BlockBuilder::end_page() {
  page_.key_bytes = static_cast<uint32_t>(block_.keys.size() - page_begin_ - sizeof page_);
  store(block_.keys.data() + page_begin_, page_);
  page_ = {};
}

Block BlockBuilder::finish() && {
  assert(payload_end_ == block_.payloads.size());
  if (page_.entries != 0) end_page();
  if (block_.entries != 0) {
    block_.first_key = key_at(block_, sizeof page_);
    block_.last_key = key_at(block_, last_entry_);
  }
  return std::move(block_);
}

}  // namespace thresher
