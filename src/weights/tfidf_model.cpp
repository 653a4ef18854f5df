#include "weights/tfidf_model.h"

#include <algorithm>
#include <ranges>

#include "base/archive.h"
#include "base/file.h"
#include "base/units.h"
#include "text/analysis_version.h"

namespace thresher {

void put_model_header(Bytes& out, const TfidfSettings& settings, CorpusSize corpus) {
  ArchiveWriter{out}(settings, corpus);
}

void put_model_term(Bytes& out, std::string_view term, uint64_t frequency) {
  put_string(out, term);
  put_varint(out, frequency);
}

TfidfModel::TfidfModel(const std::string& path) {
  try {
    file_ = read_file(path);
    ByteReader reader(open_frame(view(file_), kTfidfModelFile, path, Verify::kChecksum).contents);
    ArchiveReader{reader}(settings_, corpus_);
    require_known_analysis(settings_.analysis, path);
    while (!reader.empty()) {
      offsets_.push_back(static_cast<uint64_t>(reader.rest().data() - file_.data()));
      reader.string();
      reader.varint();
    }
  } catch (const MemoryExceeded&) {
    // A term takes three bytes or more of the file, and eight for its offset.
    throw MemoryExceeded("{}: the model does not fit in memory; it needs up to --memory {}", path,
                         format_size((5 * File::open(path).size()) + (128 * kMiB)));
  }
}

std::string_view TfidfModel::term(size_t column) const {
  return ByteReader(view(file_).substr(offsets_[column])).string();
}

uint64_t TfidfModel::frequency(size_t column) const {
  ByteReader reader(view(file_).substr(offsets_[column]));
  reader.string();
  return reader.varint();
}

size_t TfidfModel::lower_bound(std::string_view text, size_t from) const {
  const auto is_before = [&](size_t column) { return term(column) < text; };
  size_t step = 1;
  for (; from + step <= size() && is_before(from + step - 1); step *= 2) from += step;
  const auto columns = std::views::iota(from, std::min(from + step - 1, size()));
  return from +
         static_cast<size_t>(std::ranges::partition_point(columns, is_before) - columns.begin());
}

std::optional<size_t> TfidfModel::find(std::string_view text) const {
  const size_t column = lower_bound(text);
  if (column < size() && term(column) == text) return column;
  return std::nullopt;
}

}  // namespace thresher
