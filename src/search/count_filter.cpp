#include "search/count_filter.h"

// Highway compiles the rest of this file once for each instruction set.
#define HWY_DISABLED_TARGETS (HWY_AVX3 | HWY_AVX3_DL | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/count_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thresher::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

BlockMask select(const CountFilter& filter, const uint32_t* documents, const uint32_t* count_sums,
                 size_t begin, size_t end, StoredArray<uint32_t> lengths) {
  const hn::CappedTag<float, 8> reals;
  const hn::RebindToSigned<decltype(reals)> integers;
  const size_t lanes = hn::Lanes(reals);
  // Plain loads miss the cache side by side at least as well as a gather does.
  std::array<uint32_t, kBlockSize> found{};
#pragma GCC unroll 8
  for (size_t index = begin; index < end; ++index) found[index] = lengths[documents[index]];

  const auto numbers = [&](const uint32_t* at) HWY_ATTR {
    return hn::LoadU(integers, reinterpret_cast<const int32_t*>(at));
  };
  BlockMask mask{};
  for (size_t word = begin / 64; word * 64 < end; ++word) {
    const size_t first = std::max(begin, word * 64);
    const size_t last = std::min(end, (word + 1) * 64);
    uint64_t bits = 0;
    for (size_t index = first / lanes * lanes; index < last; index += lanes) {
      const auto length = hn::ConvertTo(reals, numbers(&found[index]));
      const auto count = hn::ConvertTo(
          reals, hn::Sub(numbers(count_sums + index + 1), numbers(count_sums + index)));
      const auto passes = hn::Le(
          hn::Add(hn::Set(reals, filter.base), hn::Mul(hn::Set(reals, filter.per_length), length)),
          hn::Mul(hn::Set(reals, filter.per_count), count));
      std::array<uint8_t, 8> bytes{};
      hn::StoreMaskBits(reals, passes, bytes.data());
      bits |= uint64_t{bytes[0]} << (index % 64);
    }
    mask[word] = bits & (~uint64_t{0} << (first % 64)) & (~uint64_t{0} >> ((64 - last) % 64));
  }
  return mask;
}

}  // namespace
}  // namespace thresher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thresher {

HWY_EXPORT(select);

BlockMask CountFilter::passing(const uint32_t* documents, const uint32_t* count_sums, size_t begin,
                               size_t end, StoredArray<uint32_t> lengths) const {
  return HWY_DYNAMIC_DISPATCH(select)(*this, documents, count_sums, begin, end, lengths);
}

}  // namespace thresher
#endif
