#include "index/record_store.h"

#include <lz4.h>
#include <xxhash.h>

namespace thresher {
namespace {

// A piece is a number of records and then a string. With zero, the string is one record as it is.
constexpr uint64_t kLooseRecord = 0;
constexpr uint64_t kBestRatio = 255;

void put_loose(Bytes& out, std::string_view record) {
  put_varint(out, kLooseRecord);
  put_fixed(out, static_cast<uint32_t>(record.size()));
  out.append(record);
}

std::string_view read_piece(ByteReader& reader) { return reader.bytes(reader.fixed<uint32_t>()); }

}  // namespace

void StoreEncoder::add(std::string_view record, Bytes& out) {
  const bool stands_alone = record.size() >= block_size_;
  if (stands_alone) end_block(out);
  if (knows_start_) {
    put_string(block_, record);
    ++records_;
  } else {
    put_loose(out, record);
  }
  if (stands_alone || block_.size() >= block_size_ * 3 / 2 ||
      XXH3_64bits(record.data(), record.size()) % (2 * block_size_) <= record.size()) {
    end_block(out);
  }
}

void StoreEncoder::end_run(Bytes& out) {
  for (ByteReader reader(view(block_)); !reader.empty();) put_loose(out, reader.string());
  block_.clear();
  records_ = 0;
  knows_start_ = false;
}

void StoreEncoder::end_block(Bytes& out) {
  knows_start_ = true;
  if (records_ == 0) return;
  if (block_.size() > LZ4_MAX_INPUT_SIZE) throw Error("a document is too large to store");
  put_varint(out, records_);
  const size_t begin = out.size() + sizeof(uint32_t);
  out.resize(begin);
  put_varint(out, block_.size());
  const auto size = static_cast<int>(block_.size());
  const int room = LZ4_compressBound(size);
  char* const compressed = out.extend(room);
  out.truncate(compressed + LZ4_compress_default(block_.data(), compressed, size, room));
  store(&out[begin - sizeof(uint32_t)], static_cast<uint32_t>(out.size() - begin));
  block_.clear();
  records_ = 0;
}

StoreWriter::StoreWriter(size_t block_size, Sink& blocks, Sink& table)
    : joiner_(block_size), blocks_(blocks), table_(table) {
  joiner_.end_block(joined_);
}

void StoreWriter::write(std::string_view pieces) {
  for (ByteReader reader(pieces); !reader.empty();) {
    const uint64_t records = reader.varint();
    const std::string_view piece = read_piece(reader);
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
    keep_block(records, read_piece(reader));
  }
  joined_.clear();
}

void StoreWriter::keep_block(uint64_t records, std::string_view block) {
  write_fixed(table_, next_);
  blocks_.write(block);
  next_ = {next_.offset + block.size(), static_cast<uint32_t>(next_.first_record + records)};
}

std::string_view StoreReader::record(const Store& store, uint32_t number) {
  constexpr const char* kBadBlock = "a block of stored text is malformed";
  if (&store != store_ || number < first_ || number >= end_) {
    store_ = nullptr;
    const size_t after = first_not(0, store.table.size(), [&](size_t block) {
      return store.table[block].first_record <= number;
    });
    require_intact(after != 0 && after != store.table.size(), kBadBlock);
    const StoreBlock block = store.table[after - 1];
    const StoreBlock next = store.table[after];
    ByteReader stored(stored_range(store.blocks, block.offset, next.offset));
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
    first_ = block.first_record;
    next_ = end_ = next.first_record;
  }
  if (number < next_) {
    reader_ = ByteReader(view(block_));
    next_ = first_;
  }
  ByteReader reader = reader_;  // A copy stays in registers.
  for (uint32_t left = number - next_; left > 0; --left) reader.string();
  const std::string_view record = reader.string();
  reader_ = reader;
  next_ = number + 1;
  return record;
}

}  // namespace thresher
