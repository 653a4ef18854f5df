#include "engine/block_store.h"

#include <algorithm>

namespace thresher {

void Blob::spill(File& file, uint64_t& end) {
  file.write_at(end, view(bytes_));
  file_ = &file;
  file_offset_ = end;
  end += size_;
  bytes_ = {};
}

std::string_view Blob::read(uint64_t offset, uint64_t size, char* room) const {
  if (!spilled()) return view(bytes_).substr(offset, size);
  file_->read_at(file_offset_ + offset, {room, size});
  return {room, size};
}

std::string_view Blob::read(uint64_t offset, uint64_t size, Bytes& room) const {
  if (spilled()) room.resize(size);
  return read(offset, size, room.data());
}

LocalShuffle::LocalShuffle(BlockStore& store) : store_(store) {
  const std::scoped_lock lock(store_.mutex_);
  store_.shuffles_.push_back(this);
}

LocalShuffle::~LocalShuffle() {
  const std::scoped_lock lock(store_.mutex_);
  std::erase(store_.shuffles_, this);
}

void LocalShuffle::add(BlockOrder order, Block block) {
  if (block.entries == 0) return;
  MemoryCharge bookkeeping((2 * sizeof(StoredBlock)) + block.first_key.size() +
                           block.last_key.size());
  auto stored = std::make_unique<StoredBlock>(
      StoredBlock{order, Blob(std::move(block.keys)), Blob(std::move(block.payloads)), block.origin,
                  block.entries, std::move(block.first_key), std::move(block.last_key),
                  std::move(bookkeeping)});
  const std::scoped_lock lock(store_.mutex_);
  contents_.memory += stored->keys.memory() + stored->payloads.memory();
  contents_.blocks.push_back(std::move(stored));
}

std::vector<const StoredBlock*> LocalShuffle::pin(size_t memory) {
  const std::scoped_lock lock(store_.mutex_);
  if (contents_.memory > memory) spill(contents_.memory - memory);
  pinned_ = true;
  std::vector<const StoredBlock*> blocks;
  blocks.reserve(contents_.blocks.size());
  for (const auto& block : contents_.blocks) blocks.push_back(block.get());
  std::ranges::sort(blocks, {}, &StoredBlock::order);
  return blocks;
}

void LocalShuffle::unpin() {
  const std::scoped_lock lock(store_.mutex_);
  pinned_ = false;
}

void LocalShuffle::exchange_blocks(LocalShuffle& other) {
  const std::scoped_lock lock(store_.mutex_);
  std::swap(contents_, other.contents_);
}

size_t LocalShuffle::spill(size_t wanted) {
  wanted = std::min(wanted, contents_.memory);
  if (wanted == 0) return 0;
  if (!contents_.file) contents_.file = std::make_unique<File>(File::scratch(store_.temp_dir_));
  size_t freed = 0;
  // Blocks spill in the order they came, so those in memory are the last ones.
  auto next = std::ranges::partition_point(
      contents_.blocks, [](const auto& block) { return block->payloads.spilled(); });
  for (; freed < wanted; ++next) {
    for (Blob* blob : {&(*next)->keys, &(*next)->payloads}) {
      if (blob->spilled()) continue;
      const size_t memory = blob->memory();
      blob->spill(*contents_.file, contents_.file_size);
      store_.spilled_bytes_ += blob->size();
      contents_.memory -= memory;
      freed += memory;
    }
  }
  return freed;
}

bool BlockStore::spill(size_t wanted) {
  const std::scoped_lock lock(mutex_);
  size_t freed = 0;
  // The latest shuffle first, since it is usually the last to be read.
  for (size_t index = shuffles_.size(); index-- > 0 && freed < wanted;) {
    if (!shuffles_[index]->pinned_) freed += shuffles_[index]->spill(wanted - freed);
  }
  return freed != 0;
}

size_t BlockStore::spillable() const {
  const std::scoped_lock lock(mutex_);
  size_t memory = 0;
  for (const LocalShuffle* shuffle : shuffles_) {
    if (!shuffle->pinned_) memory += shuffle->contents_.memory;
  }
  return memory;
}

}  // namespace thresher
