#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "text/byte_range.h"

namespace thresher {

enum class GlyphKind : uint8_t {
  kUnknown,  // Not yet looked up; never returned.
  kLatin,
  kCyrillic,
  kOtherLetter,
  kDigit,
  kHan,
  kSpace,
  kFiller,       // A symbol that may be there only to break a word up.
  kPunctuation,  // Ends a clause or a line, or encloses something.
  kInvisible,
  kDressed,  // An ornamental Latin letter.
};

// One character of a text.
struct Glyph {
  char32_t folded : 23;
  bool replaced : 1;  // `folded` is what it imitates.
  GlyphKind kind : 8;
  uint16_t begin;  // In the text as given.
  uint16_t end;
};

// Takes the disguise off a text: drops invisible characters and the separators inside words, and
// puts look-alike letters back into their word's alphabet. Not thread-safe.
class PlainText {
 public:
  static constexpr size_t kLongest = 32 * kKiB;

  // `text` has kLongest bytes at most, and must outlive the results.
  void read(std::string_view text, bool undisguise);

  std::span<const Glyph> glyphs() const { return glyphs_; }
  // What the glyphs spell. Most often it is the text as given.
  std::string_view text() const { return text_; }
  // Where a range of text(), which is not empty, stands in the text as given.
  ByteRange source_of(ByteRange range) const;

 private:
  uint32_t decode();
  void drop_invisible();
  void join_broken_words();
  void mend_mixed_words();
  void mend(std::span<Glyph> word);
  void spell();

  std::string_view text_;
  Buffer<Glyph> glyphs_;
  bool changed_ = false;
  Bytes spelling_;
  Buffer<uint16_t> owners_;  // The glyph of each byte of spelling_.
};

}  // namespace thresher
