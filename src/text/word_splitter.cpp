#include "text/word_splitter.h"

#include <bit>
#include <cstring>

#include "formats/ascii.h"
#include "text/byte_scan.h"
#include "text/python_words.h"

namespace thresher {
namespace {

constexpr size_t kStretch = 4 * kKiB;
constexpr size_t kReadAhead = 16;

// Whether `text` starts with something that ends every word of `tokenizer`.
bool starts_with_break(std::string_view text, Tokenizer tokenizer) {
  const auto byte = static_cast<unsigned char>(text[0]);
  if (is_space(text[0])) return true;
  if (tokenizer == Tokenizer::kWhitespace) return false;
  if (byte < 0x80) return byte < '0' || (byte > '9' && byte < 'A');
  return !reads_unicode(tokenizer) || text.starts_with("。") || text.starts_with("，");
}

// The place of the first set bit at or after `from`, or a place past them all.
size_t next_set_bit(std::span<const uint64_t> masks, size_t from) {
  uint64_t wanted = ~uint64_t{0} << (from % 64);
  for (size_t index = from / 64; index < masks.size(); ++index, wanted = ~uint64_t{0}) {
    if (const uint64_t bits = masks[index] & wanted) return (index * 64) + std::countr_zero(bits);
  }
  return SIZE_MAX;
}

}  // namespace

WordSplitter::WordSplitter(const AnalysisOptions& options)
    : tokenizer_(options.tokenizer), unicode_words_(options) {}

Words WordSplitter::split(std::string_view text, uint32_t begin) {
  const uint32_t end = stretch_end(text, begin);
  const size_t size = end - begin;
  const size_t blocks = scan_blocks(size);
  padded_.resize(1 + size + kScanBlock + 1);
  padded_[0] = ' ';
  std::memcpy(padded_.data() + 1, text.data() + begin, size);
  std::memset(padded_.data() + 1 + size, ' ', kScanBlock + 1);
  list_.bytes.resize((blocks * kScanBlock) + kReadAhead);
  runs_.resize(blocks * kScanBlock / 2);
  hard_.resize(2 * blocks);

  const ScanResult scan = scan_words(tokenizer_, {.text = padded_.data() + 1,
                                                  .size = size,
                                                  .folded = list_.bytes.data(),
                                                  .edges = &runs_.data()->begin,
                                                  .hard = hard_.data()});
  const std::span<const ByteRange> runs(runs_.data(), scan.runs);
  if (!scan.any_hard) return {list_.bytes.data(), runs, runs, end};
  hard_.resize(blocks);
  apply_unicode_rules(text, begin, runs);
  list_.bytes.extend(kReadAhead);
  return {list_.bytes.data(), list_.words, list_.sources, end};
}

size_t WordSplitter::memory() const {
  return padded_.memory() + runs_.memory() + hard_.memory() + list_.memory() +
         unicode_words_.memory();
}

uint32_t WordSplitter::stretch_end(std::string_view text, uint32_t begin) const {
  size_t end = std::min(begin + kStretch, text.size());
  while (end < text.size() && !starts_with_break(text.substr(end), tokenizer_)) ++end;
  return static_cast<uint32_t>(end);
}

// Lists the runs that the scan has settled, and in place of each other run, its words.
void WordSplitter::apply_unicode_rules(std::string_view text, uint32_t begin,
                                       std::span<const ByteRange> runs) {
  list_.words.clear();
  list_.sources.clear();
  for (size_t from = 0; !runs.empty();) {
    const size_t hard = next_set_bit(hard_, from);
    size_t settled = 0;
    while (settled < runs.size() && runs[settled].end <= hard) ++settled;
    list_.words.append(runs.first(settled));
    list_.sources.append(runs.first(settled));
    if (settled == runs.size()) return;

    const ByteRange run = runs[settled];
    if (tokenizer_ == Tokenizer::kUnicode) {
      unicode_words_.split(text.substr(begin), run, list_);
    } else {
      // Python's lower-casing looks beyond the stretch.
      const size_t first = list_.sources.size();
      split_like_python(text, {begin + run.begin, begin + run.end}, list_);
      for (ByteRange& source : std::span(list_.sources).subspan(first)) {
        source = {source.begin - begin, source.end - begin};
      }
    }
    from = run.end;
    runs = runs.subspan(settled + 1);
  }
}

}  // namespace thresher
