#include "text/unknown_words.h"

#include <algorithm>
#include <array>

namespace thresher {
namespace {

constexpr std::array<std::array<Place, 2>, 4> kBefore = {
    {{kEnd, kSingle}, {kBegin, kMiddle}, {kBegin, kMiddle}, {kEnd, kSingle}}};

}  // namespace

// The Viterbi algorithm.
uint32_t* UnknownWords::cut(std::span<const Code> codes, uint32_t offset, uint32_t* ends) {
  choices_.resize(codes.size());
  uint8_t* const choices = choices_.data();
  const PlaceCosts* const transitions = data_.transitions.data();
  const PlaceCosts* const emissions = data_.emissions.data();
  constexpr int64_t kNever = INT64_MAX / 2;
  std::array<int64_t, 4> costs = {transitions[4][kBegin] + emissions[codes[0]][kBegin], kNever,
                                  kNever, transitions[4][kSingle] + emissions[codes[0]][kSingle]};
  choices[0] = 0;
  for (size_t index = 1; index < codes.size(); ++index) {
    const std::array<int64_t, 4> before = costs;
    unsigned choice = 0;
#pragma GCC unroll 4
    for (unsigned place = 0; place < 4; ++place) {
      const auto [one, other] = kBefore[place];
      const int64_t by_one = before[one] + transitions[one][place];
      const int64_t by_other = before[other] + transitions[other][place];
      costs[place] = std::min(by_one, by_other) + emissions[codes[index]][place];
      choice |= static_cast<unsigned>(by_other < by_one) << place;
    }
    choices[index] = static_cast<uint8_t>(choice);
  }
  Place place = costs[kEnd] < costs[kSingle] ? kEnd : kSingle;
  for (size_t index = codes.size(); index-- > 0;) {
    const bool ends_word = place >= kEnd;
    place = kBefore[place][(choices[index] >> place) & 1];
    choices[index] = static_cast<uint8_t>(ends_word);
  }
  for (uint32_t index = 0; index < codes.size(); ++index) {
    *ends = offset + index + 1;
    ends += choices[index];
  }
  return ends;
}

}  // namespace thresher
