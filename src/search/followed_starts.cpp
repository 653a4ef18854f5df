#include "search/followed_starts.h"

#include <array>

#include "index/postings_cursor.h"

// Highway compiles the rest of this file once for each instruction set.
#define HWY_DISABLED_TARGETS (HWY_AVX3 | HWY_AVX3_DL | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/followed_starts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thresher::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A merge by whole vectors: each step compares all of one with all of the other. A kept start may
// overwrite others of its vector, but only smaller ones, which no later position can match.
size_t merge_followed(std::span<uint32_t> starts, uint32_t distance,
                      std::span<uint32_t> positions) {
  const hn::CappedTag<uint32_t, kPositionSlack> tag;
  const size_t lanes = hn::Lanes(tag);
  hn::StoreU(hn::Set(tag, INT32_MAX), tag, positions.data() + positions.size());
  size_t kept = 0;
  for (size_t left = 0, right = 0; left < starts.size() && right < positions.size();) {
    const uint32_t* const others = positions.data() + right;
    const size_t count = std::min(lanes, starts.size() - left);
    const auto last_wanted = static_cast<int32_t>(starts[left + count - 1] + distance);
    const auto last_other = static_cast<int32_t>(others[lanes - 1]);

    const auto wanted = hn::Add(hn::LoadU(tag, &starts[left]), hn::Set(tag, distance));
    auto found = hn::Eq(wanted, hn::Set(tag, others[0]));
#pragma GCC unroll 8
    for (size_t lane = 1; lane < lanes; ++lane) {
      found = hn::Or(found, hn::Eq(wanted, hn::Set(tag, others[lane])));
    }
    std::array<uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, found, bytes.data());
    // Only the positions of a damaged index could match a start twice.
    for (unsigned bits = bytes[0] & ((1U << count) - 1); bits != 0 && kept < starts.size();
         bits &= bits - 1) {
      starts[kept++] = starts[left + __builtin_ctz(bits)];
    }
    left += lanes * static_cast<size_t>(last_wanted <= last_other);
    right += lanes * static_cast<size_t>(last_wanted >= last_other);
  }
  return kept;
}

}  // namespace
}  // namespace thresher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thresher {

HWY_EXPORT(merge_followed);

std::span<uint32_t> keep_followed(std::span<uint32_t> starts, int32_t distance,
                                  std::span<uint32_t> positions) {
  // With so many positions to a start, looking each start up is quicker.
  constexpr size_t kSparse = 32;
  const auto step = static_cast<uint32_t>(distance);
  if (starts.size() > 1 && positions.size() < kSparse * starts.size()) {
    return starts.first(HWY_DYNAMIC_DISPATCH(merge_followed)(starts, step, positions));
  }
  size_t kept = 0;
  for (const uint32_t start : starts) {
    const size_t index = first_not(0, positions.size() - 1, [&](size_t other) {
      return static_cast<int32_t>(positions[other]) < static_cast<int32_t>(start + step);
    });
    if (positions[index] == start + step) starts[kept++] = start;
  }
  return starts.first(kept);
}

}  // namespace thresher
#endif
