#include "formats/sequence_file.h"
#include "formats/sequence_file_reader.h"
#include "input/container_reader.h"
#include "input/decode_space.h"

namespace thresher {
namespace {

// The keys or the values of a frame.
class Column {
 public:
  Column() = default;
  explicit Column(std::string_view only) : contents_(only) {}
  Column(std::string_view sizes, std::string_view contents)
      : sizes_(sizes), contents_(contents), has_sizes_(true) {}

  std::string_view next() {
    return contents_.bytes(has_sizes_ ? static_cast<uint64_t>(read_hadoop_long(sizes_))
                                      : contents_.size());
  }
  bool empty() const { return sizes_.empty() && contents_.empty(); }

 private:
  ByteReader sizes_{{}};
  ByteReader contents_{{}};
  bool has_sizes_ = false;
};

class SequenceFilePiece final : public ContainerPiece {
 public:
  SequenceFilePiece(std::shared_ptr<const SequenceFileHeader> header, PooledBytes frames,
                    uint64_t first_number)
      : ContainerPiece(std::move(frames), header->codec, first_number),
        header_(std::move(header)) {}

 private:
  uint64_t open_frame(ByteReader& frames, DecodeSpace& space) override {
    const SequenceFileFrame frame = read_sequence_file_frame(frames, *header_);
    const auto contents = [&](std::string_view part, size_t block) {
      return space.decompressor.decompress(header_->codec, part, space.blocks[block]);
    };
    if (header_->has_blocks) {
      values_ = Column(contents(frame.value_sizes, 1), contents(frame.values, 0));
      keys_ = Column(contents(frame.key_sizes, 2), contents(frame.keys, 3));
    } else {
      values_ = Column(contents(frame.values, 0));
      keys_ = Column(frame.keys);
    }
    return frame.count;
  }

  void add_record(const InputFile& file, uint64_t number, DecodeSpace& space) override {
    std::array<char, 20> digits;
    const std::string_view value = writable_text(header_->value, values_.next(), digits);
    const std::string_view key = writable_text(header_->key, keys_.next(), digits);
    space.batch.add(file, number, [&] {
      space.batch.put(Role::kId, space.converted(key));
      space.batch.put(Role::kText, space.converted(value));
    });
  }

  bool frame_is_used_up() const override { return keys_.empty() && values_.empty(); }

  std::shared_ptr<const SequenceFileHeader> header_;
  Column keys_;
  Column values_;
};

}  // namespace

std::unique_ptr<FormatReader> read_sequence_file(StreamReader in, ReadContext& context) {
  auto header =
      std::make_shared<const SequenceFileHeader>(read_header(in, read_sequence_file_header));
  context.log.add_detail(InputFormat::kSequenceFile, header->description);
  using OwnReader =
      ContainerReader<SequenceFilePiece, SequenceFileHeader, read_sequence_file_frame>;
  const std::string escape(sizeof kSyncEscape, '\xFF');
  return std::make_unique<OwnReader>(std::move(in), header, escape + header->sync_marker, 0);
}

}  // namespace thresher
