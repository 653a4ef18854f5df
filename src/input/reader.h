// What each input format provides. A FormatReader cuts one file into pieces, on one thread at a
// time and doing as little as it can; any thread then decodes a FilePiece. A DamagedData from
// either gets the file's name from the caller.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "formats/stream_reader.h"
#include "input/field_plan.h"
#include "input/file_list.h"
#include "input/read_log.h"
#include "input/stored_files.h"

namespace thresher {

struct DecodeSpace;

// What all the readers of a job share. It outlives them and their pieces.
struct ReadContext {
  ReadContext(InputOptions input, std::span<const std::string> outputs, size_t threads = 0)
      : options(std::move(input)),
        plan(options),
        log(plan),
        files(options, outputs, log, threads) {}
  // The last two must outlive it.
  ReadContext(InputOptions input, Storage& place, std::span<const StoredFile> listed)
      : options(std::move(input)),
        plan(options),
        log(plan),
        files(options, listed),
        storage(&place),
        stored(listed) {}

  const InputOptions options;
  const FieldPlan plan;
  ReadLog log;
  const FileList files;
  BufferPool buffers;
  Storage* storage = nullptr;  // Set if the files are not on this machine.
  std::span<const StoredFile> stored;
};

// Consecutive whole records of one file.
class FilePiece {
 public:
  virtual ~FilePiece() = default;

  // The bytes of text that it holds; an estimate if they are still compressed.
  virtual uint64_t size() const = 0;
  // Adds records to the space's batch until that is full. Returns true once it has no more.
  // Every call gets the same space, which nothing else uses meanwhile.
  virtual bool decode(const InputFile& file, DecodeSpace& space) = 0;
};

// How to make a reader start in the middle of its file.
struct Seams {
  std::string marker;  // Found only between records.
  size_t lead;         // How many of its bytes belong to the record before it.
  StreamReader& in;
  uint64_t& number;  // Of the next line or record.
};

class FormatReader {
 public:
  virtual ~FormatReader() = default;

  // About `bytes` bytes of records, or nullptr at the end. A piece may outlive its reader.
  virtual std::unique_ptr<FilePiece> next(size_t bytes) = 0;
  // Unset if its records can be found only from the start.
  virtual std::optional<Seams> seams() { return std::nullopt; }
};

// What compressed text is taken to expand by, until it is known.
inline constexpr size_t kLikelyExpansion = 4;
constexpr size_t expansion_of(Codec codec) { return codec == Codec::kNone ? 1 : kLikelyExpansion; }

// The reader of the file's format, behind any decompression and conversion to UTF-8; nullptr for a
// file that is passed over. It adds the bytes that it takes from the file to `bytes_read`. A file
// of lists whose name gives no format gets one here. `contents`, if given, stand for the file, and
// must outlive the reader.
std::unique_ptr<FormatReader> open_reader(InputFile& file, ReadContext& context,
                                          uint64_t& bytes_read,
                                          std::optional<std::string_view> contents = {});
// The same for any stream of its bytes, and for one of the context's stored files.
std::unique_ptr<FormatReader> open_reader(std::unique_ptr<ByteStream> stream, InputFile& file,
                                          ReadContext& context);
std::unique_ptr<FormatReader> open_stored_reader(InputFile& file, ReadContext& context);

// Whether open_reader() would make one document of just these bytes.
bool is_plain_document(const InputFile& file, std::string_view contents,
                       const InputOptions& options);

// The readers of the formats. Those of text take UTF-8 that has no byte-order mark.
std::unique_ptr<FormatReader> read_document(StreamReader in, bool encoding_is_known);
std::unique_ptr<FormatReader> read_lines(StreamReader in);  // Plain ones, or JSON Lines.
std::unique_ptr<FormatReader> read_json(StreamReader in);
std::unique_ptr<FormatReader> read_table(StreamReader in, const InputFile& file,
                                         ReadContext& context);
std::unique_ptr<FormatReader> read_avro(StreamReader in, ReadContext& context);
std::unique_ptr<FormatReader> read_sequence_file(StreamReader in, ReadContext& context);

// The byte that ends lines in a file that starts with `opening`: a line feed, unless it has only
// carriage returns.
char line_end_of(std::string_view opening);

}  // namespace thresher
