#include "base/take_until.h"
#include "formats/ascii.h"
#include "formats/byte_scan.h"
#include "input/decode_space.h"
#include "input/reader.h"

namespace thresher {
namespace {

class LinePiece final : public FilePiece {
 public:
  LinePiece(PooledBytes bytes, char line_end, uint64_t first_line)
      : bytes_(std::move(bytes)), rest_(view(*bytes_)), line_end_(line_end), line_(first_line) {}

  uint64_t size() const override { return bytes_->size(); }

  bool decode(const InputFile& file, DecodeSpace& space) override {
    BatchBuilder& batch = space.batch;
    for (; !rest_.empty() && !batch.full(); ++line_) {
      std::string_view line = take_until(rest_, line_end_);
      // Files that were joined keep their marks.
      if (line.starts_with(kUtf8Mark.bytes)) line.remove_prefix(kUtf8Mark.bytes.size());
      if (file.format == InputFormat::kJsonLines) {
        line = trimmed(line);
        if (!line.empty()) space.json.add(line, file, line_, space);
      } else {
        while (line.ends_with('\r')) line.remove_suffix(1);
        batch.add(file, line_, [&] { batch.put(Role::kText, line); });
      }
    }
    return rest_.empty();
  }

 private:
  PooledBytes bytes_;
  std::string_view rest_;
  char line_end_;
  uint64_t line_;
};

class LineReader final : public FormatReader {
 public:
  explicit LineReader(StreamReader in)
      : in_(std::move(in)), line_end_(line_end_of(in_.peek_lines(StreamReader::kOpeningSize))) {}

  std::unique_ptr<FilePiece> next(size_t bytes) override {
    PooledBytes lines = in_.take_records(bytes, [&](std::string_view text, bool last) {
      return last ? text.size() : end_of_last(text, line_end_);
    });
    if (lines->empty()) return nullptr;
    const uint64_t first_line = line_;
    line_ += count_byte(view(*lines), line_end_);
    return std::make_unique<LinePiece>(std::move(lines), line_end_, first_line);
  }

  std::optional<Seams> seams() override { return Seams{{line_end_}, 1, in_, line_}; }

 private:
  StreamReader in_;
  char line_end_;
  uint64_t line_ = 1;
};

}  // namespace

char line_end_of(std::string_view opening) {
  const auto holds = [&](char byte) { return opening.find(byte) != std::string_view::npos; };
  if (opening.ends_with('\r')) opening.remove_suffix(1);  // Its line feed may be yet to come.
  return !holds('\n') && holds('\r') ? '\r' : '\n';
}

std::unique_ptr<FormatReader> read_lines(StreamReader in) {
  return std::make_unique<LineReader>(std::move(in));
}

}  // namespace thresher
