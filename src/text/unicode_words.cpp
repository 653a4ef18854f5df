#include "text/unicode_words.h"

#include <string>

#include "text/utf8.h"

namespace thresher {
namespace {

// Ordering a cluster's marks takes quadratic time, and a word with this many is dropped anyway.
constexpr size_t kLongestCluster = 256;

bool attaches_at(std::string_view text, uint32_t place) {
  if (place == text.size()) return false;
  const CharacterKind kind = describe(next_character(text, place)).kind;
  return kind == CharacterKind::kAttaching || kind == CharacterKind::kInvisible;
}

}  // namespace

UnicodeWords::UnicodeWords(const AnalysisOptions& /*options*/) {}

void UnicodeWords::split(std::string_view text, ByteRange run, WordList& out) {
  text = text.substr(0, run.end);
  for (uint32_t place = run.begin; place < run.end;) {
    const uint32_t begin = place;
    const Character character = describe(next_character(text, place));
    if (character.kind == CharacterKind::kSeparator) {
      end_phrase(out);
    } else if (character.kind <= CharacterKind::kUnspaced && !attaches_at(text, place)) {
      add(character.kind, character.folded, {begin, place}, out);
    } else if (character.kind != CharacterKind::kInvisible) {
      place = add_cluster(text, begin, out);
    }
  }
  end_phrase(out);
}

uint32_t UnicodeWords::add_cluster(std::string_view text, uint32_t place, WordList& out) {
  const uint32_t begin = place;
  std::u32string cluster(1, next_character(text, place));
  while (cluster.size() < kLongestCluster && attaches_at(text, place)) {
    cluster += next_character(text, place);
  }
  for (const char32_t folded : fold_cluster(cluster)) {
    const CharacterKind kind = folded_kind(folded);
    if (kind == CharacterKind::kSeparator) {
      end_phrase(out);
    } else {
      add(kind, folded, {begin, place}, out);
    }
  }
  return place;
}

void UnicodeWords::add(CharacterKind kind, char32_t folded, ByteRange source, WordList& out) {
  if (unspaced_ != (kind == CharacterKind::kUnspaced)) {
    end_phrase(out);
    unspaced_ = !unspaced_;
  }
  has_han_ |= kind == CharacterKind::kHan;
  characters_.push_back(folded);
  sources_.push_back(source);
}

void UnicodeWords::end_phrase(WordList& out) {
  if (characters_.empty()) return;
  word_ends_.clear();
  if (unspaced_) {
    unspaced_cutter_.cut(characters_, word_ends_);
  } else if (has_han_) {
    cut_han();
  } else {
    word_ends_.push_back(static_cast<uint32_t>(characters_.size()));
  }
  uint32_t begin = 0;
  for (const uint32_t end : word_ends_) {
    const size_t word_begin = out.bytes.size();
    for (uint32_t index = begin; index < end; ++index) out.append(characters_[index]);
    out.end_word(word_begin, {sources_[begin].begin, sources_[end - 1].end});
    begin = end;
  }
  characters_.clear();
  sources_.clear();
  has_han_ = false;
}

// Each Han character is a word, and so is each run of the others.
void UnicodeWords::cut_han() {
  const auto is_han = [this](uint32_t index) {
    return describe(characters_[index]).kind == CharacterKind::kHan;
  };
  for (uint32_t end = 1; end <= characters_.size(); ++end) {
    if (end == characters_.size() || is_han(end - 1) || is_han(end)) word_ends_.push_back(end);
  }
}

}  // namespace thresher
