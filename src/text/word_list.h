#pragma once

#include <cstdint>

#include "base/buffer.h"
#include "base/error.h"
#include "text/byte_range.h"

namespace thresher {

// Folded words, and where each stood in its text.
struct WordList {
  Bytes bytes;
  Buffer<ByteRange> words;    // In `bytes`.
  Buffer<ByteRange> sources;  // In the text.

  void append(char32_t character) {
    char* out = bytes.extend(4);
    const auto put = [&out](char32_t byte) { *out++ = static_cast<char>(byte); };
    if (character < 0x80) {
      put(character);
    } else {
      const int trailing = character < 0x800 ? 1 : 2 + static_cast<int>(character > 0xFFFF);
      put((0xFF80U >> trailing) | (character >> (6 * trailing)));
      for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
        put(0x80 | ((character >> shift) & 0x3F));
      }
    }
    bytes.truncate(out);
  }

  // Makes a word of the bytes from `begin` on.
  void end_word(size_t begin, ByteRange source) {
    if (bytes.size() > UINT32_MAX) throw Error("a text has over 4 GiB of letters without a break");
    words.push_back({static_cast<uint32_t>(begin), static_cast<uint32_t>(bytes.size())});
    sources.push_back(source);
  }

  size_t memory() const { return bytes.memory() + words.memory() + sources.memory(); }
};

}  // namespace thresher
