// Where the local runner's shuffles keep their blocks: in memory until it is wanted, then on disk.
#pragma once

#include <atomic>
#include <compare>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "engine/stage.h"

namespace thresher {

// Bytes in memory, or in a scratch file.
class Blob {
 public:
  explicit Blob(Bytes bytes) : size_(bytes.size()), bytes_(std::move(bytes)) {}

  uint64_t size() const { return size_; }
  size_t memory() const { return bytes_.memory(); }
  bool spilled() const { return file_ != nullptr; }
  // Moves to `file` at `end`, which it advances.
  void spill(File& file, uint64_t& end);

  // A view of memory, or of `room` after filling it. Only a spilled blob needs room.
  std::string_view read(uint64_t offset, uint64_t size, char* room) const;
  std::string_view read(uint64_t offset, uint64_t size, Bytes& room) const;

 private:
  uint64_t size_;
  Bytes bytes_;
  const File* file_ = nullptr;
  uint64_t file_offset_ = 0;
};

// Orders the blocks of a shuffle, and so the parts of each group.
struct BlockOrder {
  uint64_t stage;
  uint64_t task;
  uint64_t sequence;
  auto operator<=>(const BlockOrder&) const = default;
};

struct StoredBlock {
  BlockOrder order;
  Blob keys;
  Blob payloads;
  Origin origin;
  uint64_t entries;
  std::string first_key;
  std::string last_key;
  MemoryCharge bookkeeping;
};

struct Slicing {
  size_t share;
  size_t workers;
};

class BlockStore;

class LocalShuffle final : public Shuffle {
 public:
  explicit LocalShuffle(BlockStore& store);
  ~LocalShuffle() override;
  LocalShuffle(const LocalShuffle&) = delete;
  LocalShuffle& operator=(const LocalShuffle&) = delete;

  // Thread-safe.
  void add(BlockOrder order, Block block);

  // Spills all but `memory` bytes, and then holds the blocks still for readers until unpin().
  std::vector<const StoredBlock*> pin(size_t memory);
  void unpin();
  // No one may be reading either shuffle.
  void exchange_blocks(LocalShuffle& other);

  // How it was first cut into slices, so that it can be cut the same way again.
  std::optional<Slicing> slicing;

 private:
  friend class BlockStore;
  size_t spill(size_t wanted);

  struct Contents {
    std::vector<std::unique_ptr<StoredBlock>> blocks;
    std::unique_ptr<File> file;
    uint64_t file_size = 0;
    size_t memory = 0;
  };

  BlockStore& store_;
  Contents contents_;
  bool pinned_ = false;
};

// Thread-safe.
class BlockStore {
 public:
  explicit BlockStore(std::string temp_dir) : temp_dir_(std::move(temp_dir)) {}

  // Spills about `wanted` bytes of the shuffles that are not pinned, and says whether it spilled
  // any.
  bool spill(size_t wanted);
  // The memory that spilling could free.
  size_t spillable() const;
  uint64_t spilled_bytes() const { return spilled_bytes_; }

 private:
  friend class LocalShuffle;
  std::string temp_dir_;
  mutable std::mutex mutex_;  // Guards every shuffle. No memory is charged while it is held.
  std::vector<LocalShuffle*> shuffles_;
  std::atomic<uint64_t> spilled_bytes_ = 0;
};

}  // namespace thresher
