#include "search/followed_starts.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "index/instruction_sets.h"
#include "index/postings_cursor.h"

namespace thresher {
namespace {

// With slack, which holds numbers that could match.
std::span<uint32_t> draw_positions(std::mt19937& random, std::vector<uint32_t>& room) {
  const uint32_t widest_gap = 1U << (random() % 8);
  room.resize(1 + (random() % (400 / widest_gap)) + kPositionSlack);
  uint32_t position = UINT32_MAX;
  for (uint32_t& number : room) number = position += 1 + (random() % widest_gap);
  return {room.data(), room.size() - kPositionSlack};
}

TEST(FollowedStarts, AreThoseThatASearchFinds) {
  on_every_instruction_set([] {
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
      std::vector<uint32_t> start_room;
      std::vector<uint32_t> position_room;
      const std::span<uint32_t> starts = draw_positions(random, start_room);
      const std::span<uint32_t> positions = draw_positions(random, position_room);
      const int32_t distance = (round % 21) - 10;
      std::vector<uint32_t> expected;
      for (const uint32_t start : starts) {
        if (std::ranges::binary_search(positions, start + distance)) expected.push_back(start);
      }
      const std::span<uint32_t> kept = keep_followed(starts, distance, positions);
      ASSERT_EQ(std::vector(kept.begin(), kept.end()), expected) << "round " << round;
    }
  });
}

}  // namespace
}  // namespace thresher
