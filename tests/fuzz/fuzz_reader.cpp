// The libFuzzer target of the reader that FUZZED_FORMAT names. Beside what the sanitizers find, it
// checks that only an Error escapes, and that the chunk size changes nothing.
#include <cstdlib>

#include "input/read_all.h"

namespace thresher {
namespace {

// The options follow from the input's length, so that seeds can be ordinary files.
InputOptions options_for(size_t size) {
  InputOptions options;
  for (const auto& [name, format] : kInputFormats) {
    if (name == FUZZED_FORMAT) options.format = format;
  }
  options.skip_errors = size % 2 == 0;
  options.require_utf8 = size % 3 != 0;
  if (size % 5 == 0) options.text_fields = {"2", "items.name"};
  if (size % 7 == 0) options.labels = LabelSource::kField;
  if (size % 11 == 0) options.encoding = size % 4 == 0 ? "utf-16le" : "gb18030";
  if (size % 13 == 0) options.header = size % 4 == 0;
  options.rows_are_lists = size % 17 == 0;
  return options;
}

void fuzz(std::string_view contents) {
  static const ScratchFolder kFolder;
  InputOptions options = options_for(contents.size());
  options.paths = {kFolder.write("input", contents)};
  const MemoryCeiling ceiling(16 * kMiB, [] { return false; });
  try {
    if (!reads_alike(options, 16 + (contents.size() % 256))) std::abort();
  } catch (const MemoryExceeded&) {
    return;  // The right answer to data that expands without bound.
  }
}

}  // namespace
}  // namespace thresher

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  thresher::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
