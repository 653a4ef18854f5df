// Runs of numbers below 2^31, bit-packed in chunks of sixteen:
//
//   a byte for each chunk, its width | the chunks, each number in that many bits, lowest first
//
// A chunk is short enough that one large number costs little, and any number can be read alone.
// The last chunk may have fewer numbers, and takes only the bytes that they need.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "base/encoding.h"

namespace thresher {

inline constexpr size_t kChunkSize = 16;
// Readers may touch this many bytes after a run, and writers overwrite as many.
inline constexpr size_t kRunSlack = 80;

constexpr size_t chunks_for(size_t count) { return (count + kChunkSize - 1) / kChunkSize; }
constexpr size_t largest_run(size_t count) { return chunks_for(count) * (1 + (4 * kChunkSize)); }

// Writes the widths and the chunks of `count` numbers, and returns the end of the chunks. It sets
// the rest of the last chunk in `values` to zero.
char* pack_chunks(uint32_t* values, size_t count, char* widths, char* chunks);

inline char* pack_run(uint32_t* values, size_t count, char* out) {
  return pack_chunks(values, count, out, out + chunks_for(count));
}

// Sets out[i] to start + (numbers[0] + 1) + ... + (numbers[i] + 1), modulo 2^32, for all the
// numbers of `count` whole chunks.
void unpack_sums(const char* widths, const char* chunks, size_t count, uint32_t start,
                 uint32_t* out);

// The number of set bits among the first `count`.
size_t count_bits(const char* bits, size_t count);
// Writes `start` plus the place of each set bit of `bits`, and up to eight more numbers. Reads on
// to a multiple of eight bytes.
void list_bits(std::string_view bits, uint32_t start, uint32_t* out);

// Damage cannot make a width that the readers do not handle.
inline unsigned width_at(const char* widths, size_t chunk) { return widths[chunk] & 31U; }

// The bytes that the first `count` chunks take. Up to eight are summed with one multiplication.
inline size_t few_chunks_size(const char* widths, size_t count) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  const uint64_t wanted = (load<uint64_t>(widths) & (31 * kOnes))
                          << (32 - 4 * count) << (32 - 4 * count);
  return 2 * ((wanted * kOnes) >> 56);
}

inline size_t chunks_size(const char* widths, size_t count) {
  size_t size = 0;
  for (; count > 8; count -= 8, widths += 8) size += few_chunks_size(widths, 8);
  return size + few_chunks_size(widths, count);
}

// The bytes of a run of `count` numbers, which is not zero, widths included.
inline size_t run_size(const char* run, size_t count) {
  const size_t whole = (count - 1) / kChunkSize;
  const size_t last_bits = (count - (whole * kChunkSize)) * width_at(run, whole);
  return whole + 1 + chunks_size(run, whole) + ((last_bits + 7) / 8);
}

inline uint32_t number_in_chunk(const char* chunk, unsigned width, size_t index) {
  const size_t bit = index * width;
  return static_cast<uint32_t>(load<uint64_t>(chunk + (bit / 8)) >> (bit % 8)) &
         ((1U << width) - 1);
}

}  // namespace thresher
