#include "sklearn_counter.h"

#include <numeric>

#include "python_text.h"
#include "text/utf8.h"
#include "weights/kept_counts.h"

namespace thresher::python {
namespace {

using Unit = SklearnRules::Unit;
using Accents = SklearnRules::Accents;

constexpr size_t kReadAhead = 16;  // Of Vocabulary::intern.
constexpr size_t kWaitingTerms = 1024;

uint32_t character_size(char first_byte) {
  return 1 + U8_COUNT_TRAIL_BYTES_UNSAFE(static_cast<uint8_t>(first_byte));
}

class SklearnCounter final : public BatchCounter {
 public:
  explicit SklearnCounter(const SklearnRules& rules)
      : rules_(rules), splitter_({.tokenizer = Tokenizer::kSklearn}), joiner_(rules.ngrams) {}

  InvertedBatch count(Batch batch, Task& task, Bytes& kept) override {
    if (vocabulary_.size() != 0) vocabulary_.clear();
    for (const std::string& word : rules_.stop_words) vocabulary_.intern(word);
    stop_words_ = vocabulary_.size();

    for (const Record& record : batch) {
      joiner_.start();
      for (const std::string_view field : record.fields) {
        record.is_list ? add_word(field) : add_text(field);
      }
      inverter_.end_document();
    }
    const InvertedBatch counts = inverter_.finish(vocabulary_);
    task.counters().add(counter::kTokens,
                        std::accumulate(counts.lengths.begin(), counts.lengths.end(), uint64_t{0}));
    kept = encode_counts(batch, counts, false);
    return counts;
  }

 private:
  void add_text(std::string_view text) {
    joiner_.start();
    const bool ascii = is_ascii(text);
    if (!ascii && !is_common_ground(text, rules_.unicode_version)) {
      Cells answer;
      rules_.ask_python(text, answer);
      for (size_t index = 0; index < answer.size(); ++index) {
        rules_.unit == Unit::kWords ? add_word(answer[index]) : add_characters(answer[index]);
      }
      return;
    }
    // Stripping can make capitals, which then stay.
    const bool strips = !ascii && rules_.accents != Accents::kKept;
    const bool splitter_lowers = rules_.lowercase && rules_.unit == Unit::kWords && !strips;
    if (rules_.lowercase && !splitter_lowers) {
      lower(text, lowered_);
      text = lowered_;
    }
    if (strips) {
      strip_accents(text, rules_.accents == Accents::kAsciiOnly, stripped_);
      text = stripped_;
    }
    rules_.unit == Unit::kWords ? add_words(text, splitter_lowers) : add_characters(text);
  }

  void add_words(std::string_view text, bool lowered) {
    for (uint32_t place = 0; place < text.size();) {
      Words words = splitter_.split(text, place);
      if (!lowered) words = as_written(words, text.substr(place, words.end - place));
      place = words.end;

      ranges_.resize(words.words.size());
      ByteRange* end = ranges_.data();
      const uint32_t bonus = rules_.keeps_single_characters ? 1 : 0;
      for (const ByteRange word : words.words) {
        *end = word;
        end += static_cast<int>(word.size() + bonus > character_size(words.bytes[word.begin]));
      }
      ranges_.truncate(end);
      ids_.resize(ranges_.size());
      vocabulary_.intern(words.bytes, ranges_, ids_.data());
      add_ids();
    }
  }

  // The splitter ends a word after İ, whose lower case has a combining dot. That is undone here.
  Words as_written(const Words& split, std::string_view stretch) {
    text_.clear();
    text_.append(stretch);
    text_.extend(kReadAhead);
    sources_.clear();
    for (const ByteRange source : split.sources) {
      if (!sources_.empty() && sources_.back().end == source.begin) {
        sources_.back().end = source.end;
      } else {
        sources_.push_back(source);
      }
    }
    return {text_.data(), sources_, sources_, split.end};
  }

  void add_word(std::string_view word) {
    ids_.assign(1, vocabulary_.intern(word));
    add_ids();
  }

  void add_ids() {
    if (stop_words_ != 0) {
      TermId* end = ids_.data();
      for (const TermId id : ids_) {
        *end = id;
        end += static_cast<int>(number(id) >= stop_words_);
      }
      ids_.truncate(end);
    }
    inverter_.add(joiner_.add(ids_, vocabulary_), vocabulary_);
  }

  // Two or more spaces in a row count as one blank. Within words, each word gets a blank on either
  // side, and one that is too short for any n-gram is a term itself.
  void add_characters(std::string_view text) {
    const bool in_words = rules_.unit == Unit::kCharactersInWords;
    text_.clear();
    starts_.clear();
    ranges_.clear();
    bool after_space = in_words;
    for (uint32_t place = 0; place < text.size();) {
      const uint32_t begin = place;
      const bool space = is_python_space(next_character(text, place));
      // A surrogate reads as three faults.
      place = begin + character_size(text[begin]);
      if (in_words && space != after_space) put_character(" ");
      if (in_words && space && !after_space) end_run();
      if (!in_words && space && after_space) {
        text_.resize(starts_.back());
        text_.push_back(' ');
      } else if (!in_words || !space) {
        put_character(text.substr(begin, place - begin));
      }
      after_space = space;
    }
    if (in_words && !after_space) put_character(" ");
    end_run();
    add_ranges();
  }

  void put_character(std::string_view character) {
    starts_.push_back(static_cast<uint32_t>(text_.size()));
    char* out = text_.extend(character.size());
    for (const char byte : character) *out++ = byte;
  }

  // Lists the n-grams of the characters in starts_.
  void end_run() {
    const size_t size = starts_.size();
    if (text_.size() > UINT32_MAX) throw Error("a text has over 4 GiB of characters");
    starts_.push_back(static_cast<uint32_t>(text_.size()));
    if (rules_.unit == Unit::kCharactersInWords && size != 0 && size < rules_.ngrams.least) {
      ranges_.push_back({starts_[0], starts_[size]});
    }
    for (size_t length = rules_.ngrams.least; length <= std::min<size_t>(rules_.ngrams.most, size);
         ++length) {
      for (size_t first = 0; first + length <= size; first += kWaitingTerms) {
        const size_t count = std::min(kWaitingTerms, size - length + 1 - first);
        ByteRange* const ranges = ranges_.extend(count);
        const uint32_t* const starts = starts_.data() + first;
        for (size_t index = 0; index < count; ++index) {
          ranges[index] = {starts[index], starts[index + length]};
        }
        if (ranges_.size() >= kWaitingTerms) add_ranges();
      }
    }
    starts_.clear();
  }

  void add_ranges() {
    text_.truncate(text_.extend(kReadAhead));
    ids_.resize(ranges_.size());
    vocabulary_.intern(text_.data(), ranges_, ids_.data());
    inverter_.add(ids_, vocabulary_);
    ranges_.clear();
  }

  const SklearnRules& rules_;
  WordSplitter splitter_;
  NgramJoiner joiner_;
  Vocabulary vocabulary_;
  size_t stop_words_ = 0;  // They take the first ids.
  Inverter inverter_;

  std::string lowered_;
  std::string stripped_;
  Bytes text_;
  Buffer<uint32_t> starts_;  // Of characters in text_.
  Buffer<ByteRange> sources_;
  Buffer<ByteRange> ranges_;
  Buffer<TermId> ids_;
};

}  // namespace

std::unique_ptr<BatchCounter> make_sklearn_counter(const SklearnRules& rules) {
  return std::make_unique<SklearnCounter>(rules);
}

}  // namespace thresher::python
