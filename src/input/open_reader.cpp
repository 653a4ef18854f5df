#include <poll.h>

#include <chrono>

#include "base/file.h"
#include "formats/binary_file.h"
#include "formats/faults.h"
#include "formats/text_encoding.h"
#include "input/list_layout.h"
#include "input/reader.h"

namespace thresher {
namespace {

class FileStream final : public ByteStream {
 public:
  FileStream(const InputFile& file, uint64_t& bytes_read)
      : file_(file.path == "-" ? File::standard_input() : File::open(file.path)),
        is_pipe_(!file.size),
        expected_(file.size.value_or(0)),
        bytes_read_(bytes_read) {}

  size_t read_some(std::span<char> into) override {
    const size_t count = file_.read_some(into);
    expected_ -= std::min<uint64_t>(expected_, count);
    bytes_read_ += count;
    return count;
  }

  // A busy writer is given a moment to fill the pipe again, so that chunks come out large. The
  // moments are counted together, so that a steady trickle cannot hold records back.
  bool silent() override {
    if (!is_pipe_ || readable_within(0)) return false;
    const auto start = std::chrono::steady_clock::now();
    const bool readable = waited_ < kLongestDelay && readable_within(1);
    waited_ = readable ? waited_ + (std::chrono::steady_clock::now() - start) : Duration::zero();
    return !readable;
  }

  uint64_t expected() const override { return expected_; }

 private:
  using Duration = std::chrono::steady_clock::duration;
  static constexpr Duration kLongestDelay = std::chrono::milliseconds(20);

  bool readable_within(int milliseconds) const {
    pollfd request{file_.descriptor(), POLLIN, 0};
    return poll(&request, 1, milliseconds) > 0;
  }

  File file_;
  bool is_pipe_;
  uint64_t expected_;
  uint64_t& bytes_read_;
  Duration waited_{};
};

class MemoryStream final : public ByteStream {
 public:
  explicit MemoryStream(std::string_view bytes) : bytes_(bytes) {}

  size_t read_some(std::span<char> into) override {
    const size_t count = bytes_.copy(into.data(), into.size());
    bytes_.remove_prefix(count);
    return count;
  }
  bool silent() override { return false; }
  uint64_t expected() const override { return bytes_.size(); }

 private:
  std::string_view bytes_;
};

std::string_view opening_of(StreamReader& in) { return in.peek_lines(StreamReader::kOpeningSize); }

StreamReader open_decompressed(std::unique_ptr<ByteStream> stream, const InputFile& file,
                               ReadContext& context) {
  StreamReader in(std::move(stream), context.buffers);
  const Codec codec = codec_of_contents(opening_of(in));
  if (codec != Codec::kNone) return decompressed(std::move(in), codec);
  if (file.codec != Codec::kNone) {
    throw DamagedData("it is not compressed as its name says; it is damaged, or needs renaming");
  }
  return in;
}

// Consumes a byte-order mark, and returns the encoding that it or the user names; empty if neither.
std::string take_encoding(StreamReader& in, const InputOptions& options) {
  if (const ByteOrderMark mark = byte_order_mark(opening_of(in)); !mark.bytes.empty()) {
    in.consume(mark.bytes.size());
    return std::string(mark.encoding);
  }
  if (options.encoding.empty()) return {};
  std::string encoding = canonical_encoding(options.encoding);
  if ((encoding == "UTF-16" || encoding == "UTF-32") && !in.window().empty()) {
    throw DamagedData("there is no byte-order mark; give --encoding {0}LE or {0}BE", encoding);
  }
  return encoding;
}

// Refuses a binary file that the user named, and passes over one in a folder.
bool is_passed_over(std::optional<BinaryKind> kind, const InputFile& file, ReadLog& log) {
  if (!kind) return false;
  if (!file.in_folder)
    throw DamagedData("this is not text but {} data; {}", kind->name, kind->advice);
  log.pass_over(PassedOver::kBinary, fmt::format("{} ({})", file.path, kind->name));
  return true;
}

std::unique_ptr<FormatReader> read_text(StreamReader in, InputFile& file, ReadContext& context,
                                        bool encoding_is_known) {
  // Any file may be taken for plain text, whereas the other formats were named by someone.
  const auto kind = kind_by_controls(opening_of(in), file.format != InputFormat::kText);
  if (is_passed_over(kind, file, context.log)) return nullptr;
  const bool is_plain = file.format == InputFormat::kText || file.format == InputFormat::kLines;
  if (context.options.rows_are_lists && !context.options.format && is_plain) {
    // Unless it must be answered at once, a slow pipe is not judged by its first line alone.
    if (!context.options.live) in.peek(StreamReader::kOpeningSize);
    file.format = format_of_lists(file, opening_of(in));
  }
  if (!file.is_continued) context.log.add_file(file.format);
  if (is_document(file.format)) return read_document(std::move(in), encoding_is_known);
  if (file.format == InputFormat::kJson) return read_json(std::move(in));
  if (file.format == InputFormat::kCsv || file.format == InputFormat::kTsv) {
    return read_table(std::move(in), file, context);
  }
  return read_lines(std::move(in));
}

}  // namespace

std::unique_ptr<FormatReader> open_reader(InputFile& file, ReadContext& context,
                                          uint64_t& bytes_read,
                                          std::optional<std::string_view> contents) {
  if (context.storage != nullptr) return open_stored_reader(file, context);
  if (contents) return open_reader(std::make_unique<MemoryStream>(*contents), file, context);
  return open_reader(std::make_unique<FileStream>(file, bytes_read), file, context);
}

std::unique_ptr<FormatReader> open_reader(std::unique_ptr<ByteStream> stream, InputFile& file,
                                          ReadContext& context) {
  StreamReader in = open_decompressed(std::move(stream), file, context);
  if (is_binary(file.format)) {
    if (!file.is_continued) context.log.add_file(file.format);
    return file.format == InputFormat::kAvro ? read_avro(std::move(in), context)
                                             : read_sequence_file(std::move(in), context);
  }
  // Magic numbers are looked for before conversion, and zeros, which UTF-16 is full of, after it.
  if (is_passed_over(kind_by_magic(opening_of(in)), file, context.log)) return nullptr;
  const std::string encoding = take_encoding(in, context.options);
  if (encoding.empty() || encoding == kUtf8Mark.encoding) {
    return read_text(std::move(in), file, context, !encoding.empty());
  }
  return read_text(transcoded(std::move(in), encoding), file, context, true);
}

bool is_plain_document(const InputFile& file, std::string_view contents,
                       const InputOptions& options) {
  return file.format == InputFormat::kText && file.codec == Codec::kNone &&
         options.encoding.empty() && !options.rows_are_lists &&
         codec_of_contents(contents) == Codec::kNone && !kind_by_magic(contents) &&
         byte_order_mark(contents).bytes.empty() && !kind_by_controls(contents, false);
}

}  // namespace thresher
