#include "index/packed_run.h"

#include <array>
#include <bit>

// Highway compiles the rest of this file once for each instruction set. Wider vectors than AVX2's
// would hold more than the eight numbers that start on a byte.
#define HWY_DISABLED_TARGETS (HWY_AVX3 | HWY_AVX3_DL | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/packed_run.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thresher::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

uint32_t sum_chunk_plainly(const char* chunk, unsigned width, uint32_t sum, uint32_t* out) {
  for (size_t index = 0; index < kChunkSize; ++index) {
    out[index] = sum += number_in_chunk(chunk, width, index) + 1;
  }
  return sum;
}

#if HWY_TARGET == HWY_SCALAR

void sum_chunks(const char* widths, const char* chunks, size_t count, uint32_t start,
                uint32_t* out) {
  for (size_t chunk = 0; chunk < count; ++chunk, out += kChunkSize) {
    start = sum_chunk_plainly(chunks, width_at(widths, chunk), start, out);
    chunks += 2 * width_at(widths, chunk);
  }
}

#else

// A number of this width, wherever it starts in a byte, lies within four bytes.
constexpr unsigned kWidestInLane = 25;

// How to bring eight numbers of one width into lanes: four from the sixteen bytes at their start,
// and four from those at width / 2.
struct alignas(32) Spread {
  std::array<uint8_t, 32> bytes;
  std::array<uint32_t, 8> shifts;
  std::array<uint32_t, 8> mask;
};

constexpr auto kSpreads = [] {
  std::array<Spread, kWidestInLane + 1> spreads{};
  for (unsigned width = 0; width <= kWidestInLane; ++width) {
    for (unsigned lane = 0; lane < 8; ++lane) {
      const unsigned bit = (lane * width) - (lane < 4 ? 0 : width / 2 * 8);
      for (unsigned byte = 0; byte < 4; ++byte) {
        spreads[width].bytes[(4 * lane) + byte] = static_cast<uint8_t>((bit / 8) + byte);
      }
      spreads[width].shifts[lane] = bit % 8;
      spreads[width].mask[lane] = (1U << width) - 1;
    }
  }
  return spreads;
}();

// The running sums of each number plus one, within each group of four lanes.
template <class Tag, class ByteVector>
HWY_INLINE auto sums_in_fours(Tag tag, ByteVector bytes, const Spread& spread, size_t lane) {
  const auto order = hn::Load(hn::Repartition<uint8_t, Tag>(), &spread.bytes[4 * lane]);
  auto sums = hn::BitCast(tag, hn::TableLookupBytes(bytes, order));
  sums = hn::And(hn::Shr(sums, hn::Load(tag, &spread.shifts[lane])),
                 hn::Load(tag, spread.mask.data()));
  sums = hn::Add(sums, hn::Set(tag, 1));
  sums = hn::Add(sums, hn::ShiftLeftLanes<1>(tag, sums));
  return hn::Add(sums, hn::ShiftLeftLanes<2>(tag, sums));
}

HWY_INLINE auto sixteen_bytes(const char* at) {
  return hn::LoadU(hn::Full128<uint8_t>(), reinterpret_cast<const uint8_t*>(at));
}

#if HWY_TARGET == HWY_AVX2

using Tag = hn::Full256<uint32_t>;

HWY_INLINE void sum_eight(const char* at, unsigned width, hn::Vec<Tag>& total, uint32_t* out) {
  const Tag tag;
  const auto bytes =
      hn::Combine(hn::Full256<uint8_t>(), sixteen_bytes(at + (width / 2)), sixteen_bytes(at));
  const auto sums = sums_in_fours(tag, bytes, kSpreads[width], 0);
  const auto fours = hn::Broadcast<3>(sums);
  const auto swapped = hn::SwapAdjacentBlocks(fours);
  const auto carried = hn::ConcatUpperLower(tag, swapped, hn::Zero(tag));
  hn::StoreU(hn::Add(hn::Add(sums, carried), total), tag, out);
  total = hn::Add(total, hn::Add(fours, swapped));
}

#else

using Tag = hn::Full128<uint32_t>;

HWY_INLINE void sum_eight(const char* at, unsigned width, hn::Vec<Tag>& total, uint32_t* out) {
  for (const size_t lane : {0, 4}) {
    const auto bytes = sixteen_bytes(at + (lane * width / 8));
    const auto sums = sums_in_fours(Tag(), bytes, kSpreads[width], lane);
    hn::StoreU(hn::Add(sums, total), Tag(), out + lane);
    total = hn::Add(total, hn::Broadcast<3>(sums));
  }
}

#endif

void sum_chunks(const char* widths, const char* chunks, size_t count, uint32_t start,
                uint32_t* out) {
  auto total = hn::Set(Tag(), start);
  for (size_t chunk = 0; chunk < count; ++chunk, out += kChunkSize) {
    const unsigned width = width_at(widths, chunk);
    if (width <= kWidestInLane) [[likely]] {
      sum_eight(chunks, width, total, out);
      sum_eight(chunks + width, width, total, out + 8);
    } else {
      total = hn::Set(Tag(), sum_chunk_plainly(chunks, width, hn::GetLane(total), out));
    }
    chunks += 2 * width;
  }
}

#endif

// The rest is plain code, which gains the set's instructions for counting and shifting bits.

size_t count_set_bits(const char* bits, size_t count) {
  size_t set = 0;
  for (; count >= 64; count -= 64, bits += 8) set += __builtin_popcountll(load<uint64_t>(bits));
  return set + __builtin_popcountll(load<uint64_t>(bits) & ((uint64_t{1} << count) - 1));
}

void list_set_bits(std::string_view bits, uint32_t start, uint32_t* out) {
  for (size_t byte = 0; byte < bits.size(); byte += 8, start += 64) {
    auto word = load<uint64_t>(bits.data() + byte);
    if (bits.size() - byte < 8) word &= (uint64_t{1} << (8 * (bits.size() - byte))) - 1;
    uint32_t* const end = out + __builtin_popcountll(word);
    for (; out < end; out += 8) {
#pragma GCC unroll 8
      for (int index = 0; index < 8; ++index, word &= word - 1) {
        out[index] = start + __builtin_ctzll(word | (uint64_t{1} << 63));
      }
    }
    out = end;
  }
}

HWY_INLINE uint32_t all_bits(const uint32_t* values) {
  uint64_t all = 0;
#pragma GCC unroll 8
  for (size_t index = 0; index < kChunkSize; index += 2) {
    all |= load<uint64_t>(reinterpret_cast<const char*>(values + index));
  }
  return static_cast<uint32_t>(all | (all >> 32));
}

HWY_INLINE void pack_eight_narrow(const uint32_t* values, unsigned width, char* out) {
  const auto four = [width](const uint32_t* at) HWY_ATTR {
    return (at[0] | (at[1] << width)) | (uint64_t{at[2] | (at[3] << width)} << (2 * width));
  };
  const uint64_t low = four(values);
  const uint64_t high = four(values + 4);
  store(out, low | (high << (2 * width) << (2 * width)));
  store(out + 8, high >> (32 - (2 * width)) >> (32 - (2 * width)));
}

void pack_wide(const uint32_t* values, unsigned width, char* out) {
  uint64_t bits = 0;
  for (unsigned index = 0, filled = 0; index < kChunkSize; ++index) {
    store(out, bits |= uint64_t{values[index]} << filled);
    filled += width;
    out += filled / 8;
    bits >>= filled / 8 * 8;
    filled %= 8;
  }
}

// The widths come first, or each chunk's loads would wait to learn where the one before was stored.
char* pack(uint32_t* values, size_t count, char* widths, char* chunks) {
  const size_t all = chunks_for(count);
  if (all == 0) return chunks;
  uint32_t* const last = values + ((all - 1) * kChunkSize);
  const auto last_size = static_cast<uint32_t>(values + count - last);
  for (uint32_t index = 0; index < kChunkSize; ++index) {
    last[index] &= 0 - static_cast<uint32_t>(index < last_size);
  }
  for (size_t chunk = 0; chunk < all; ++chunk) {
    const uint64_t bits = all_bits(values + (chunk * kChunkSize));
    widths[chunk] = static_cast<char>(63 - __builtin_clzll((bits << 1) | 1));
  }
  unsigned width = 0;
  for (size_t chunk = 0; chunk < all; ++chunk, values += kChunkSize) {
    chunks += 2 * width;
    width = width_at(widths, chunk);
    if (width <= 16) [[likely]] {
      pack_eight_narrow(values, width, chunks);
      pack_eight_narrow(values + 8, width, chunks + width);
    } else {
      pack_wide(values, width, chunks);
    }
  }
  return chunks + (((last_size * width) + 7) / 8);
}

}  // namespace
}  // namespace thresher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thresher {

HWY_EXPORT(sum_chunks);
HWY_EXPORT(count_set_bits);
HWY_EXPORT(list_set_bits);
HWY_EXPORT(pack);

char* pack_chunks(uint32_t* values, size_t count, char* widths, char* chunks) {
  return HWY_DYNAMIC_DISPATCH(pack)(values, count, widths, chunks);
}

void unpack_sums(const char* widths, const char* chunks, size_t count, uint32_t start,
                 uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(sum_chunks)(widths, chunks, count, start, out);
}

size_t count_bits(const char* bits, size_t count) {
  return HWY_DYNAMIC_DISPATCH(count_set_bits)(bits, count);
}

void list_bits(std::string_view bits, uint32_t start, uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(list_set_bits)(bits, start, out);
}

}  // namespace thresher
#endif
