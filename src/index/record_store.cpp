#include "index/record_store.h"

#include <lz4.h>
#include <xxhash.h>

namespace thresher {
namespace {

// A piece is a number of records and then a string. With zero, the string is one record as it is.
constexpr uint64_t kLooseRecord = 0;
constexpr uint64_t kBestRatio = 255;
constexpr const char* kBadBlock = "a block of stored text is malformed";

void put_piece(Bytes& out, uint64_t records, std::string_view bytes) {
  put_varint(out, records);
  put_string(out, bytes);
}

// The bytes that put_string writes.
size_t string_size(size_t size) { return size + ((std::bit_width(size | 1) + 6) / 7); }

}  // namespace

void StoreEncoder::add(std::string_view record, Bytes& out) {
  const size_t begin = begin_record(record.size(), out);
  block_.append(record);
  end_record(begin, out);
}

void StoreEncoder::add_strings(std::span<const std::string_view> strings, Bytes& out) {
  size_t size = 0;
  for (const std::string_view string : strings) size += string_size(string.size());
  const size_t begin = begin_record(size, out);
  for (const std::string_view string : strings) put_string(block_, string);
  end_record(begin, out);
}

bool StoreEncoder::add_block(std::string_view block, Bytes& out) {
  if (ByteReader(block).varint() < string_size(block_size_)) return false;
  end_block(out);
  put_piece(out, 1, block);
  return true;
}

// Returns where the record's bytes go in the block.
size_t StoreEncoder::begin_record(size_t size, Bytes& out) {
  if (size >= block_size_) end_block(out);
  put_varint(block_, size);
  ++records_;
  return block_.size();
}

void StoreEncoder::end_record(size_t begin, Bytes& out) {
  const std::string_view record = view(block_).substr(begin);
  const bool ends_block =
      record.size() >= block_size_ || (knows_start_ && block_.size() >= block_size_ * 3 / 2) ||
      XXH3_64bits(record.data(), record.size()) % (2 * block_size_) <= record.size();
  if (!knows_start_) end_run(out);
  if (ends_block) end_block(out);
}

void StoreEncoder::end_run(Bytes& out) {
  for (ByteReader reader(view(block_)); !reader.empty();) {
    put_piece(out, kLooseRecord, reader.string());
  }
  block_.clear();
  records_ = 0;
  knows_start_ = false;
}

void StoreEncoder::end_block(Bytes& out) {
  knows_start_ = true;
  if (records_ == 0) return;
  if (block_.size() > LZ4_MAX_INPUT_SIZE) throw Error("a document is too large to store");
  const auto size = static_cast<int>(block_.size());
  const int room = LZ4_compressBound(size);
  packed_.resize(kMaxVarintSize + room);
  char* const compressed = store_varint(packed_.data(), block_.size());
  packed_.truncate(compressed + LZ4_compress_default(block_.data(), compressed, size, room));
  const bool is_large = block_.size() >= kLargeBlock;
  if (is_large) block_ = {};
  block_.clear();
  put_piece(out, std::exchange(records_, 0), view(packed_));
  if (is_large) packed_ = {};
}

StoreWriter::StoreWriter(size_t block_size, Sink& blocks, Sink& table)
    : joiner_(block_size), blocks_(blocks), table_(table) {
  joiner_.end_block(joined_);
}

void StoreWriter::write(std::string_view pieces) {
  for (ByteReader reader(pieces); !reader.empty();) {
    const uint64_t records = reader.varint();
    const std::string_view piece = reader.string();
    if (records == kLooseRecord) {
      joiner_.add(piece, joined_);
    } else {
      joiner_.end_block(joined_);
    }
    keep_joined();
    if (records != kLooseRecord) keep_block(records, piece);
  }
}

void StoreWriter::finish() {
  joiner_.end_block(joined_);
  keep_joined();
  write_fixed(table_, next_);
}

void StoreWriter::keep_joined() {
  for (ByteReader reader(view(joined_)); !reader.empty();) {
    const uint64_t records = reader.varint();
    keep_block(records, reader.string());
  }
  joined_.clear();
}

void StoreWriter::keep_block(uint64_t records, std::string_view block) {
  write_fixed(table_, next_);
  blocks_.write(block);
  next_ = {next_.offset + block.size(), static_cast<uint32_t>(next_.first_record + records)};
}

Store::Block Store::block_of(uint32_t record) const {
  const size_t after =
      first_not(0, table.size(), [&](size_t block) { return table[block].first_record <= record; });
  require_intact(after != 0 && after != table.size(), kBadBlock);
  const StoreBlock block = table[after - 1];
  const StoreBlock next = table[after];
  return {stored_range(blocks, block.offset, next.offset), block.first_record, next.first_record};
}

void StoreReader::unpack(const Store& store, uint32_t number) {
  store_ = nullptr;
  stored_ = store.block_of(number);
  ByteReader stored(stored_.bytes);
  const uint64_t size = stored.varint();
  require_intact(size <= stored.size() * kBestRatio && stored.size() <= INT32_MAX &&
                     size <= LZ4_MAX_INPUT_SIZE && size != 0,
                 kBadBlock);
  block_.resize(size);
  require_intact(
      LZ4_decompress_safe(stored.rest().data(), block_.data(), static_cast<int>(stored.size()),
                          static_cast<int>(size)) == static_cast<int>(size),
      kBadBlock);
  store_ = &store;
  next_ = UINT32_MAX;
}

std::string_view StoreReader::record(const Store& store, uint32_t number) {
  if (&store != store_ || number < stored_.first || number >= stored_.end) unpack(store, number);
  if (number < next_) {
    reader_ = ByteReader(view(block_));
    next_ = stored_.first;
  }
  ByteReader reader = reader_;  // A copy stays in registers.
  for (uint32_t left = number - next_; left > 0; --left) reader.string();
  reader_ = reader;
  next_ = number;
  return reader.string();
}

}  // namespace thresher
