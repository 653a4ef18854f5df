// A string for each document, in LZ4-compressed blocks.
//
// Where a block ends depends only on the records since it began, and some records end one wherever
// they stand. So a task can compress nearly all of its batch without knowing what came before, and
// the store's bytes do not depend on how records fell into batches.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "index/spool.h"
#include "index/stored_bytes.h"

namespace thresher {

// The room for such a block is worth giving back after its use.
inline constexpr size_t kLargeBlock = 8 * kMiB;

// Turns a run of records into pieces for a StoreWriter: blocks, and the records at its two ends.
class StoreEncoder {
 public:
  // Blocks hold about `block_size` bytes.
  explicit StoreEncoder(size_t block_size) : block_size_(block_size) {}

  void add(std::string_view record, Bytes& out);
  // Adds the record that put_string would make of each in turn.
  void add_strings(std::span<const std::string_view> strings, Bytes& out);
  // Adds the record that is all of a stored block, without unpacking it. False, and nothing is
  // done, if it is too short to have a block to itself here.
  bool add_block(std::string_view block, Bytes& out);
  // Passes on the unfinished block as records. The next run may be from anywhere.
  void end_run(Bytes& out);
  // Compresses the unfinished block. What is added next is known to start one.
  void end_block(Bytes& out);

 private:
  size_t begin_record(size_t size, Bytes& out);
  void end_record(size_t begin, Bytes& out);

  size_t block_size_;
  bool knows_start_ = false;
  Bytes block_;
  Bytes packed_;
  uint32_t records_ = 0;
};

struct [[gnu::packed]] StoreBlock {
  uint64_t offset;
  uint32_t first_record;
};

// Takes whole pieces, in the order of their records.
class StoreWriter final : public Sink {
 public:
  StoreWriter(size_t block_size, Sink& blocks, Sink& table);

  void write(std::string_view pieces) override;
  void finish();

 private:
  void keep_block(uint64_t records, std::string_view block);
  void keep_joined();

  StoreEncoder joiner_;
  Bytes joined_;
  Sink& blocks_;
  Sink& table_;
  StoreBlock next_{};
};

// Throws DamagedData.
struct Store {
  struct Block {
    std::string_view bytes;  // As stored.
    uint32_t first = 0;      // Its records.
    uint32_t end = 0;
  };

  std::string_view blocks;
  StoredArray<StoreBlock> table;  // With an entry for the end.

  uint32_t size() const { return table[table.size() - 1].first_record; }
  Block block_of(uint32_t record) const;
};

// Keeps the latest block, so it is quickest when records ascend. Throws DamagedData.
class StoreReader {
 public:
  // Valid until the next call.
  std::string_view record(const Store& store, uint32_t number);
  size_t memory() const { return block_.memory(); }

 private:
  void unpack(const Store& store, uint32_t number);

  const Store* store_ = nullptr;
  Store::Block stored_;
  Bytes block_;
  uint32_t next_ = 0;  // The record that reader_ is at.
  ByteReader reader_{{}};
};

}  // namespace thresher
