#include "hadoop/rehearsal.h"

#include <algorithm>

#include "base/discard.h"
#include "hadoop/stage_part.h"
#include "input/open_files.h"

namespace thresher {
namespace {

constexpr size_t kSplitsSampled = 8;
constexpr size_t kSampleSize = 512 * kKiB;

class FirstChunk final : public Source {
 public:
  explicit FirstChunk(Source& whole) : whole_(whole) {}

  std::optional<uint64_t> size() const override { return std::nullopt; }
  std::unique_ptr<Chunk> next(size_t bytes) override {
    return std::exchange(taken_, true) ? nullptr : whole_.next(std::min(bytes, kSampleSize));
  }
  std::vector<std::string> describe() const override { return {}; }

 private:
  Source& whole_;
  bool taken_ = false;
};

}  // namespace

KeySample rehearse(LocalRunner& runner, const MapStage& stage, Storage& storage,
                   const InputOptions& input, bool ids_matter, std::span<const Split> splits) {
  KeySample keys;
  Discard nowhere;
  const StagePart part{.outputs = std::vector<Sink*>(stage.outputs.size(), &nowhere),
                       .emit = [&](uint64_t shuffle, BlockOrder /*order*/, const Block& block) {
                         if (stage.feeds != nullptr && shuffle == number_of(*stage.feeds)) {
                           keys.add(block);
                         }
                       }};
  const size_t count = std::min(splits.size(), kSplitsSampled);
  for (size_t index = 0; index < count; ++index) {
    const Split& split = splits[index * splits.size() / count];
    std::string log;
    const std::unique_ptr<Source> whole = open_stored_files(input, storage, split.files, log);
    FirstChunk start(*whole);
    runner.read_from(start);
    part.map(runner, stage, split.unnumbered, ids_matter);
  }
  return keys;
}

}  // namespace thresher
