#include "text/unicode_words.h"

#include "text/utf8.h"

namespace thresher {
namespace {

// Ordering a cluster's marks takes quadratic time, and a word with this many is dropped anyway.
constexpr size_t kLongestCluster = 256;
// The characters that add_plain makes room for at a time.
constexpr size_t kPlainStep = 64;

bool attaches(CharacterKind kind) {
  return kind == CharacterKind::kAttaching || kind == CharacterKind::kInvisible;
}

bool attaches_at(std::string_view text, uint32_t place) {
  return place < text.size() && attaches(describe(next_character(text, place)).kind);
}

}  // namespace

UnicodeWords::UnicodeWords(const AnalysisOptions& options) {
  if (options.han == HanUnits::kWords) segmenter_.emplace(options.dictionary);
}

size_t UnicodeWords::memory() const {
  return characters_.memory() + traces_.memory() + word_ends_.memory() +
         (segmenter_ ? segmenter_->memory() : 0);
}

void UnicodeWords::split(std::string_view text, ByteRange run, WordList& out) {
  text = text.substr(0, run.end);
  characters_.clear();  // An exception may have left some.
  traces_.clear();
  for (uint32_t place = run.begin; place < run.end;) {
    const uint32_t begin = place;
    const CharacterKind kind = describe(next_character(text, place)).kind;
    if (kind == CharacterKind::kSeparator) {
      end_phrase(out);
    } else if (kind <= CharacterKind::kUnspaced) {
      place = add_plain(text, begin, kind, out);
    } else if (kind != CharacterKind::kInvisible) {
      place = add_cluster(text, begin, out);
    }
  }
  end_phrase(out);
}

std::string UnicodeWords::fold(std::string_view word) {
  for (uint32_t place = 0; place < word.size();) {
    if (describe(next_character(word, place)).kind == CharacterKind::kSeparator) return {};
  }
  WordList list;
  split(word, {0, static_cast<uint32_t>(word.size())}, list);
  return std::string(view(list.bytes));
}

// Reads characters of one kind that fold one to one.
uint32_t UnicodeWords::add_plain(std::string_view text, uint32_t place, CharacterKind kind,
                                 WordList& out) {
  prepare_for(kind, out);
  Character* character = characters_.extend(kPlainStep);
  Trace* trace = traces_.extend(kPlainStep);
  char* folded = out.bytes.extend(4 * kPlainStep);
  char* const bytes = out.bytes.data();
  const Character* const full = characters_.end();
  while (place < text.size()) {
    uint32_t end = place;
    const Character next = describe(next_character(text, end));
    if (next.kind != kind || character == full) {
      if (!attaches(next.kind)) break;
      // The last character belongs to a cluster after all.
      characters_.truncate(character - 1);
      traces_.truncate(trace - 1);
      out.bytes.resize(traces_.empty() ? folded_begin_ : traces_.back().folded_end);
      return add_cluster(text, trace[-1].source.begin, out);
    }
    folded = store_character(folded, next.folded);
    *character++ = next;
    *trace++ = {{place, end}, static_cast<uint32_t>(folded - bytes)};
    place = end;
  }
  characters_.truncate(character);
  traces_.truncate(trace);
  out.bytes.truncate(folded);
  return place;
}

// Reads the characters that fold together.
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
      prepare_for(kind, out);
      out.append(folded);
      characters_.push_back({kind, folded});
      traces_.push_back({{begin, place}, static_cast<uint32_t>(out.bytes.size())});
    }
  }
  return place;
}

void UnicodeWords::prepare_for(CharacterKind kind, WordList& out) {
  if (unspaced_ != (kind == CharacterKind::kUnspaced)) {
    end_phrase(out);
    unspaced_ = !unspaced_;
  }
  if (characters_.empty()) {
    folded_begin_ = static_cast<uint32_t>(out.bytes.size());
    has_han_ = false;
  }
  has_han_ |= kind == CharacterKind::kHan;
}

void UnicodeWords::end_phrase(WordList& out) {
  if (characters_.empty()) return;
  out.check_size();
  word_ends_.clear();
  if (unspaced_) {
    unspaced_cutter_.cut(characters_, word_ends_);
  } else if (!has_han_) {
    word_ends_.push_back(static_cast<uint32_t>(characters_.size()));
  } else if (segmenter_) {
    segmenter_->cut(characters_, word_ends_);
  } else {
    cut_han_characters();
  }
  ByteRange* word = out.words.extend(word_ends_.size());
  ByteRange* source = out.sources.extend(word_ends_.size());
  const Trace* first = traces_.data();
  uint32_t folded_begin = folded_begin_;
  for (const uint32_t end : word_ends_) {
    const Trace& last = traces_[end - 1];
    *word++ = {std::exchange(folded_begin, last.folded_end), last.folded_end};
    *source++ = {first->source.begin, last.source.end};
    first = &last + 1;
  }
  characters_.clear();
  traces_.clear();
}

// Each Han character is a word, and so is each run of the others.
void UnicodeWords::cut_han_characters() {
  const auto is_han = [this](uint32_t index) {
    return characters_[index].kind == CharacterKind::kHan;
  };
  for (uint32_t end = 1; end <= characters_.size(); ++end) {
    if (end == characters_.size() || is_han(end - 1) || is_han(end)) word_ends_.push_back(end);
  }
}

}  // namespace thresher
