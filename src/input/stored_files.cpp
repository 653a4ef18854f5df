#include "input/stored_files.h"

#include "base/error.h"
#include "input/reader.h"

namespace thresher {
namespace {

std::optional<Seams> seams_in_place(FormatReader* reader) {
  std::optional<Seams> seams = reader != nullptr ? reader->seams() : std::nullopt;
  const bool is_as_stored =
      seams && dynamic_cast<const StoredStream*>(&seams->in.stream()) != nullptr;
  return is_as_stored ? seams : std::nullopt;
}

// The start of the first record from `offset` on, given where the first of all starts.
uint64_t next_record(const Seams& seams, uint64_t first, uint64_t offset, Storage& storage,
                     const StoredFile& file) {
  if (offset <= first) return first;
  if (offset >= file.size) return file.size;
  uint64_t position = offset - std::min<uint64_t>(seams.lead, offset - first);
  StreamReader in(std::make_unique<StoredStream>(storage, file.path, position, file.size),
                  seams.in.pool());
  while (true) {
    const std::string_view bytes = in.peek(StreamReader::kOpeningSize);
    const size_t found = bytes.find(seams.marker);
    if (found != std::string_view::npos) return position + found + seams.lead;
    if (bytes.size() < StreamReader::kOpeningSize) return file.size;
    const size_t searched = bytes.size() - seams.marker.size() + 1;
    in.consume(searched);
    position += searched;
  }
}

// One stored file, opened as a job would open it.
struct Opened {
  Opened(const InputOptions& options, Storage& storage, const StoredFile& stored)
      : context(options, storage, {&stored, 1}),
        file(context.files[0]),
        reader(open_stored_reader(file, context)) {}

  ReadContext context;
  InputFile file;
  std::unique_ptr<FormatReader> reader;
};

}  // namespace

// Every stretch is opened at the file's start, so that all agree on its header and layout.
std::unique_ptr<FormatReader> open_stored_reader(InputFile& file, ReadContext& context) {
  Storage& storage = *context.storage;
  const StoredFile& stored = context.stored[file.index];
  file.is_continued = stored.begin != 0;
  std::unique_ptr<FormatReader> reader = open_reader(
      std::make_unique<StoredStream>(storage, stored.path, 0, stored.size), file, context);
  if (stored.length() == stored.size) return reader;

  const std::optional<Seams> seams = seams_in_place(reader.get());
  if (!seams) throw DamagedData("it has changed since the job began");
  const uint64_t first = stored.size - seams->in.expected();
  const uint64_t begin = next_record(*seams, first, stored.begin, storage, stored);
  const uint64_t end = next_record(*seams, first, stored.end, storage, stored);
  seams->in.restart(std::make_unique<StoredStream>(storage, stored.path, begin, end));
  seams->number += stored.numbers_before;
  return reader;
}

bool can_be_cut(const InputOptions& options, Storage& storage, const StoredFile& file) {
  try {
    return seams_in_place(Opened(options, storage, file).reader.get()).has_value();
  } catch (const DamagedData&) {
    return false;  // The one task that reads it will say why, or skip it.
  }
}

uint64_t count_numbers(const InputOptions& options, Storage& storage, const StoredFile& stretch) {
  const Opened opened(options, storage, stretch);
  const uint64_t& number = seams_in_place(opened.reader.get()).value().number;
  const uint64_t first = number;
  try {
    while (opened.reader->next(kMiB)) {
    }
  } catch (const DamagedData&) {  // NOLINT(bugprone-empty-catch): see the header.
  }
  return number - first;
}

}  // namespace thresher
