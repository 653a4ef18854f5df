#include "formats/ascii.h"
#include "formats/json_splitter.h"
#include "input/decode_space.h"
#include "input/reader.h"

namespace thresher {
namespace {

class JsonPiece final : public FilePiece {
 public:
  JsonPiece(PooledBytes bytes, Buffer<JsonSplitter::Range> records, uint64_t first_number)
      : bytes_(std::move(bytes)), records_(std::move(records)), first_number_(first_number) {}

  uint64_t size() const override { return bytes_->size(); }

  bool decode(const InputFile& file, DecodeSpace& space) override {
    for (; next_ < records_.size() && !space.batch.full(); ++next_) {
      const auto [begin, end] = records_[next_];
      const std::string_view json = trimmed(view(*bytes_).substr(begin, end - begin));
      space.json.add(json, file, first_number_ + next_, space);
    }
    return next_ == records_.size();
  }

 private:
  PooledBytes bytes_;
  Buffer<JsonSplitter::Range> records_;
  uint64_t first_number_;
  size_t next_ = 0;
};

class JsonReader final : public FormatReader {
 public:
  explicit JsonReader(StreamReader in) : in_(std::move(in)) {
    const std::string_view start = trimmed(in_.peek_lines(StreamReader::kOpeningSize));
    if (!start.empty()) JsonSplitter::check_start(start.front());
  }

  std::unique_ptr<FilePiece> next(size_t bytes) override {
    Buffer<JsonSplitter::Range> records;
    PooledBytes text = in_.take_records(bytes, [&](std::string_view window, bool last) {
      try {
        return splitter_.split(window, last, records);
      } catch (const DamagedData& fault) {
        throw DamagedData("record {}: {}", number_ + records.size(), fault.what());
      }
    });
    if (text->empty()) return nullptr;
    const uint64_t first_number = std::exchange(number_, number_ + records.size());
    return std::make_unique<JsonPiece>(std::move(text), std::move(records), first_number);
  }

 private:
  StreamReader in_;
  JsonSplitter splitter_;
  uint64_t number_ = 1;
};

}  // namespace

std::unique_ptr<FormatReader> read_json(StreamReader in) {
  return std::make_unique<JsonReader>(std::move(in));
}

}  // namespace thresher
