#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "classify/feature_key.h"
#include "classify/options.h"
#include "classify/plain_text.h"
#include "text/analyser.h"
#include "text/dictionary.h"

namespace thresher {

// A message's texts. No feature crosses from one to the next. Byte ranges count as if a line end
// stood between them.
using Fields = std::span<const std::string_view>;

// The text that those byte ranges refer to.
std::string joined(Fields fields);

// The same for equal messages, on every machine.
uint64_t hash_of(Fields fields);

// Turns a message into features. One for each thread; its memory is bounded.
class FeatureExtractor {
 public:
  using Take = std::function<void(std::span<const FeatureKey>)>;
  static constexpr size_t kKeysInPart = size_t{1} << 17;

  explicit FeatureExtractor(const TrainOptions& options);

  // Gives `take` the keys, with repeats, in an order that the message fixes. They come in one call
  // or more, of which all but the last have kKeysInPart at least. That last part is valid until the
  // next message.
  void extract(Fields fields, const Take& take);
  // The same, and sets sources() to where each key of a part stands. The length stands nowhere.
  void locate(Fields fields, const Take& take);
  std::span<const ByteRange> sources() const { return sources_; }

  // Adds the tokens and the long words since the last call.
  void report(Counters& counters);

 private:
  template <bool Locate>
  void read(Fields fields, const Take& take);
  template <bool Locate>
  void add_words(uint32_t offset);
  template <bool Locate>
  void add_terms(uint32_t offset);
  template <bool Locate>
  void add_word(FeatureKey key, uint32_t offset, ByteRange source);
  template <bool Locate>
  void add_characters(uint32_t offset, size_t count);
  FeatureKey term_key(TermId term);

  bool all_features_;
  bool undisguise_;
  std::optional<Dictionary> dictionary_;  // If the selection goes by part of speech.
  Analyser analyser_;
  std::optional<WordSplitter> splitter_;  // Stands in for the analyser where words are terms.
  PlainText plain_;
  std::string_view piece_;        // Of a field, without its disguise.
  Buffer<FeatureKey> term_keys_;  // By term; zero until it is worked out.
  Buffer<FeatureKey> keys_;
  Buffer<ByteRange> sources_;
  Buffer<Glyph> line_;
  FeatureKey previous_word_ = 0;
  uint32_t previous_begin_ = 0;
  uint64_t tokens_ = 0;
  uint64_t long_words_ = 0;
};

}  // namespace thresher
