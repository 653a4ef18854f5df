#include "keywords/corpus_phrases.h"

#include "keywords/keyword_rows.h"
#include "keywords/ranker.h"
#include "keywords/word_reader.h"
#include "weights/counted_corpus.h"

namespace thresher {
namespace {

// Keeps three strings for each document: its id, its text, and its Words, in which a term is its
// rank in the batch.
class WordKeeper final : public BatchCounter {
 public:
  explicit WordKeeper(const KeywordOptions& options) : reader_(options.analysis) {}

  InvertedBatch count(Batch batch, Task& task, Bytes& kept) override {
    reader_.trim(task.memory_share() / 4);
    const InvertedBatch counts = read(batch);
    count_tokens(counts, reader_.analyser(), task);

    ranks_.resize(reader_.analyser().vocabulary().size());
    for (uint32_t rank = 0; rank < counts.ids.size(); ++rank) {
      ranks_[number(counts.ids[rank])] = rank;
    }
    for (Word& word : words_) {
      if (word.kind != WordKind::kParticle) word.term = ranks_[word.term];
    }
    encode(batch, kept);
    return counts;
  }

 private:
  InvertedBatch read(Batch batch) {
    const Vocabulary& vocabulary = reader_.analyser().vocabulary();
    words_.clear();
    begins_.assign(1, 0);
    for (const Record& record : batch) {
      reader_.read(record.fields, words_);
      begins_.push_back(words_.size());
      terms_.clear();
      for (const Word& word : words_of(begins_.size() - 2)) {
        if (word.kind != WordKind::kParticle) terms_.push_back(TermId{word.term});
      }
      inverter_.add(terms_, vocabulary);
      inverter_.end_document();
    }
    return inverter_.finish(vocabulary);
  }

  std::span<const Word> words_of(size_t document) const {
    return {words_.data() + begins_[document], words_.data() + begins_[document + 1]};
  }

  void encode(Batch batch, Bytes& kept) const {
    size_t size = (words_.size() * sizeof(Word)) + kMaxVarintSize;
    for (const Record& record : batch) size += record.id.size() + record.text_size() + 8;
    kept.reserve(size);
    for (size_t document = 0; document < batch.size(); ++document) {
      const Record& record = batch[document];
      put_string(kept, record.id);
      put_varint(kept, record.text_size());
      for (const std::string_view field : record.fields) kept.append(field);
      put_string(kept, bytes_of(words_of(document)));
    }
  }

  WordReader reader_;
  Inverter inverter_;
  Buffer<Word> words_;
  Buffer<size_t> begins_;  // Of each document's words, and the end of the last.
  Buffer<TermId> terms_;
  Buffer<uint32_t> ranks_;
};

class PhraseChooser final : public Reducer {
 public:
  PhraseChooser(const KeywordOptions& options, const RowLayout& layout)
      : stop_words_(options.analysis.stop_words.size()), layout_(layout), ranker_(options) {}

  void reduce(Slice& slice, Task& task) override {
    KeywordRows rows(layout_, task);
    for (const Group& batch : slice.groups()) {
      read_rarities(batch, slice);
      for (ByteReader kept(slice.payload(batch.parts.front())); !kept.empty();) {
        const std::string_view id = kept.string();
        const std::string_view text = kept.string();
        const std::string_view bytes = kept.string();
        const std::span words(reinterpret_cast<const Word*>(bytes.data()),
                              bytes.size() / sizeof(Word));
        rows.write(id, ranker_.rank(text, words, rarities_));
      }
    }
    rows.finish();
  }

 private:
  void read_rarities(const Group& batch, Slice& slice) {
    rarities_.clear();
    for (const Part& part : batch.parts.subspan(1)) {
      for (ByteReader answers(slice.payload(part)); !answers.empty();) {
        const auto answer = answers.fixed<TermAnswer>();
        rarities_.push_back(answer.column == TermAnswer::kDropped ? 0 : Ranker::rarity(answer.idf));
      }
    }
    if (rarities_.size() < stop_words_) rarities_.resize(stop_words_, 0);
  }

  size_t stop_words_;
  const RowLayout& layout_;
  Ranker ranker_;
  Buffer<float> rarities_;
};

}  // namespace

void list_corpus_phrases(Runner& runner, const KeywordOptions& options, const RowLayout& layout,
                         Sink& out) {
  const TfidfSettings settings{.analysis = options.analysis, .weighting = {.idf = Ranker::kIdf}};
  const CountedCorpus corpus = count_corpus(runner, {.settings = settings,
                                                     .limits = options.limits,
                                                     .make_counter = maker<WordKeeper>(options),
                                                     .expansion = 32});
  runner.reduce(*corpus.batches, {.name = "choosing",
                                  .make_reducer = maker<PhraseChooser>(options, layout),
                                  .outputs = {&out}});
}

}  // namespace thresher
