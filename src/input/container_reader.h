// Reads the formats that are made of frames: see formats/container.h.
#pragma once

#include <memory>

#include "formats/container.h"
#include "input/decode_space.h"
#include "input/reader.h"

namespace thresher {

// Damage stops the job even under `--on-error skip`, because the records after it cannot be found.
class ContainerPiece : public FilePiece {
 public:
  uint64_t size() const final { return size_; }

  bool decode(const InputFile& file, DecodeSpace& space) final {
    try {
      while (!space.batch.full()) {
        if (left_ > 0) {
          add_record(file, number_, space);
          ++number_;
          --left_;
        } else if (!frame_is_used_up()) {
          throw DamagedData("the file is damaged: a block holds more than its records");
        } else if (frames_.empty()) {
          return true;
        } else {
          left_ = open_frame(frames_, space);
        }
      }
      return false;
    } catch (const DamagedData& fault) {
      throw DamagedData("record {}: {}", number_, fault.what());
    }
  }

 protected:
  ContainerPiece(PooledBytes frames, Codec codec, uint64_t first_number)
      : bytes_(std::move(frames)),
        frames_(view(*bytes_)),
        size_(bytes_->size() * expansion_of(codec)),
        number_(first_number) {}

 private:
  // Takes the next frame, decompresses it, and returns the number of its records.
  virtual uint64_t open_frame(ByteReader& frames, DecodeSpace& space) = 0;
  virtual void add_record(const InputFile& file, uint64_t number, DecodeSpace& space) = 0;
  virtual bool frame_is_used_up() const = 0;

  PooledBytes bytes_;
  ByteReader frames_;
  uint64_t size_;
  uint64_t number_;
  uint64_t left_ = 0;  // In the open frame.
};

template <class OwnPiece, class Header, auto kReadFrame>
class ContainerReader final : public FormatReader {
 public:
  // `marker` and `lead` are as in Seams.
  ContainerReader(StreamReader in, std::shared_ptr<const Header> header, std::string marker,
                  size_t lead)
      : in_(std::move(in)), header_(std::move(header)), marker_(std::move(marker)), lead_(lead) {}

  std::optional<Seams> seams() override { return Seams{marker_, lead_, in_, number_}; }

  std::unique_ptr<FilePiece> next(size_t bytes) override {
    const auto skip = [&](ByteReader& frames) { return kReadFrame(frames, *header_).count; };
    try {
      auto [frames, records] = take_frames(in_, bytes / expansion_of(header_->codec), skip);
      if (frames->empty()) return nullptr;
      return std::make_unique<OwnPiece>(header_, std::move(frames),
                                        std::exchange(number_, number_ + records));
    } catch (const DamagedData& fault) {
      throw DamagedData("record {}: {}", number_, fault.what());
    }
  }

 private:
  StreamReader in_;
  std::shared_ptr<const Header> header_;
  std::string marker_;
  size_t lead_;
  uint64_t number_ = 1;
};

}  // namespace thresher
