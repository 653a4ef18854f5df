#include "keywords/extractor.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace thresher {

DocumentFrequencies frequencies_of(const TfidfModel& model) {
  return {.documents = model.corpus().documents,
          .of =
              [&model](std::string_view term) {
                const std::optional<size_t> column = model.find(term);
                return column ? model.frequency(*column) : 0;
              },
          .stemmed = model.settings().analysis.stem != "none"};
}

KeywordExtractor::KeywordExtractor(const KeywordOptions& options, DocumentFrequencies frequencies,
                                   size_t cache)
    : frequencies_(std::move(frequencies)),
      limits_(options.limits),
      cache_(cache),
      reader_(options.analysis),
      ranker_(options) {}

float KeywordExtractor::rarity_of(TermId term) {
  float& known = known_[number(term)];
  if (known >= 0) return known;
  const uint64_t documents = frequencies_.documents;
  const uint64_t frequency =
      std::min(frequencies_.of(reader_.analyser().vocabulary()[term]), documents);
  if (!limits_.admits(frequency, documents)) return known = 0;
  // A term that the corpus lacks is as rare as its rarest.
  const uint64_t at_least_one = std::min(std::max<uint64_t>(frequency, 1), documents);
  return known = Ranker::rarity(inverse_document_frequency(Ranker::kIdf, at_least_one, documents));
}

std::span<const Keyword> KeywordExtractor::extract(std::span<const std::string_view> fields) {
  if (reader_.trim(cache_)) known_.clear();
  words_.clear();
  forms_.clear();
  reader_.read(fields, words_, &forms_);

  const size_t terms = reader_.analyser().vocabulary().size();
  known_.resize(terms, -1);
  rarities_.resize(terms);
  for (const Word& word : words_) rarities_[word.term] = std::numeric_limits<float>::max();
  for (size_t place = 0; place < words_.size(); ++place) {
    const Word word = words_[place];
    if (word.kind == WordKind::kParticle) continue;
    ++tokens_;
    // A stem is at least as common as any of its forms.
    const float rarity = rarity_of(frequencies_.stemmed ? TermId{word.term} : forms_[place]);
    rarities_[word.term] = std::min(rarities_[word.term], rarity);
  }

  text_.clear();
  for (const std::string_view field : fields) text_.append(field);
  return ranker_.rank(view(text_), words_, rarities_);
}

void KeywordExtractor::report(Counters& counters) {
  counters.add(counter::kTokens, std::exchange(tokens_, 0));
  reader_.analyser().report(counters);
}

}  // namespace thresher
