#include "catalog/document_counter.h"

#include <algorithm>

#include "keywords/spelling.h"
#include "keywords/word_reader.h"
#include "weights/kept_counts.h"

namespace thresher {
namespace {

bool can_name_topic(WordKind kind) {
  return kind != WordKind::kVerb && kind != WordKind::kVague && kind != WordKind::kFiller &&
         kind != WordKind::kNumber && kind != WordKind::kLetter && kind != WordKind::kParticle;
}

// Appends the first `most` bytes or so of `text`, on one line.
void put_opening(Bytes& out, std::string_view text, size_t most) {
  constexpr std::string_view kSpaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  size_t end = std::min(text.size(), most);
  if (end < text.size()) {
    const size_t space = text.find_last_of(kSpaces, end);
    if (space != std::string_view::npos && space > most / 2) end = space;
    while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  }
  const std::string_view opening = text.substr(0, end);
  put_on_one_line(out, opening.substr(0, opening.find_last_not_of(kSpaces) + 1));
  if (text.find_first_not_of(kSpaces, end) != std::string_view::npos) {
    out.append(std::string_view("…"));
  }
}

class DocumentCounter final : public BatchCounter {
 public:
  explicit DocumentCounter(const AnalysisOptions& analysis) : reader_(analysis) {}

  InvertedBatch count(Batch batch, Task& task, Bytes& kept) override {
    reader_.trim(task.memory_share() / 4);
    spellings_.clear();
    spelling_counts_.clear();
    for (const Record& record : batch) read(record);
    const InvertedBatch counts = inverter_.finish(reader_.analyser().vocabulary());
    count_tokens(counts, reader_.analyser(), task);

    strings_.clear();
    for (const Record& record : batch) add_card(record);
    add_spellings(counts.ids);
    records_.resize(batch.size());
    for (size_t index = 0; index < batch.size(); ++index) records_[index] = {.id = strings_[index]};
    term_texts_.resize(counts.terms.size());
    for (size_t rank = 0; rank < term_texts_.size(); ++rank) {
      term_texts_[rank] = strings_[batch.size() + rank];
    }
    InvertedBatch spelled = counts;
    spelled.terms = term_texts_;
    kept = encode_counts(records_, spelled, true);
    return counts;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  static constexpr size_t kWordsAtOnce = 512;

  void read(const Record& record) {
    for (const std::string_view& field : record.fields) {
      words_.clear();
      reader_.read({&field, 1}, words_);
      for (const Word& word : words_) {
        if (!can_name_topic(word.kind)) continue;
        terms_.push_back(TermId{word.term});
        const auto begin = static_cast<uint32_t>(scratch_.size());
        put_fixed(scratch_, terms_.back());
        scratch_.append(field.substr(word.begin, word.size));
        keys_.push_back({begin, static_cast<uint32_t>(scratch_.size())});
        if (terms_.size() == kWordsAtOnce) count_words();
      }
    }
    count_words();
    inverter_.end_document();
  }

  void count_words() {
    inverter_.add(terms_, reader_.analyser().vocabulary());
    scratch_.resize(scratch_.size() + 16, 0);  // Interning reads past the last key.
    spellings_.intern(scratch_.data(), keys_, terms_.data());
    spelling_counts_.resize(spellings_.size(), 0);
    for (const TermId spelling : terms_) ++spelling_counts_[number(spelling)];
    terms_.clear();
    keys_.clear();
    scratch_.clear();
  }

  void add_card(const Record& record) {
    constexpr size_t kLongestTitle = 400;
    constexpr size_t kLongestOpening = 100;
    title_.clear();
    put_opening(title_, record.title, kLongestTitle);
    for (const std::string_view field : record.fields) {
      if (title_.empty()) put_opening(title_, field, kLongestOpening);
    }
    put_string(scratch_, record.id);
    put_string(scratch_, view(title_));
    put_string(scratch_, record.url);
    strings_.push_back(view(scratch_));
    scratch_.clear();
  }

  void add_spellings(std::span<const TermId> terms) {
    // Each term's spellings, as a linked list.
    first_spellings_.resize(reader_.analyser().vocabulary().size(), kNone);
    next_spellings_.resize(spellings_.size());
    for (uint32_t spelling = 0; spelling < spellings_.size(); ++spelling) {
      const auto term = load<uint32_t>(spellings_[TermId{spelling}].data());
      next_spellings_[spelling] = std::exchange(first_spellings_[term], spelling);
    }
    for (const TermId term : terms) {
      for (uint32_t spelling = std::exchange(first_spellings_[number(term)], kNone);
           spelling != kNone; spelling = next_spellings_[spelling]) {
        put_string(scratch_, spellings_[TermId{spelling}].substr(sizeof(TermId)));
        put_varint(scratch_, spelling_counts_[spelling]);
      }
      strings_.push_back(view(scratch_));
      scratch_.clear();
    }
  }

  WordReader reader_;
  Inverter inverter_;
  Buffer<Word> words_;
  Buffer<TermId> terms_;
  Bytes scratch_;
  Buffer<ByteRange> keys_;  // In scratch_.
  Vocabulary spellings_;    // A term's id, then a word as written.
  Buffer<uint32_t> spelling_counts_;
  Buffer<uint32_t> first_spellings_;
  Buffer<uint32_t> next_spellings_;
  Bytes title_;
  StringList strings_;  // The cards, then the terms' spellings.
  Buffer<Record> records_;
  Buffer<std::string_view> term_texts_;
};

}  // namespace

std::unique_ptr<BatchCounter> make_document_counter(const AnalysisOptions& analysis) {
  return std::make_unique<DocumentCounter>(analysis);
}

}  // namespace thresher
