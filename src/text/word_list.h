#pragma once

#include <cstdint>

#include "base/buffer.h"
#include "base/error.h"
#include "text/byte_range.h"
#include "text/utf8.h"

namespace thresher {

// Folded words, and where each stood in its text.
struct WordList {
  Bytes bytes;
  Buffer<ByteRange> words;    // In `bytes`.
  Buffer<ByteRange> sources;  // In the text.

  void append(char32_t character) { bytes.truncate(store_character(bytes.extend(4), character)); }

  void check_size() const {
    if (bytes.size() > UINT32_MAX) throw Error("a text has over 4 GiB of letters without a break");
  }

  // Makes a word of the bytes from `begin` on.
  void end_word(size_t begin, ByteRange source) {
    check_size();
    words.push_back({static_cast<uint32_t>(begin), static_cast<uint32_t>(bytes.size())});
    sources.push_back(source);
  }

  size_t memory() const { return bytes.memory() + words.memory() + sources.memory(); }
};

}  // namespace thresher
