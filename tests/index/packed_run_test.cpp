#include "index/packed_run.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "index/instruction_sets.h"

namespace thresher {
namespace {

void expect_round_trip(const std::vector<uint32_t>& numbers) {
  const size_t chunks = chunks_for(numbers.size());
  std::vector<uint32_t> room = numbers;
  room.resize(chunks * kChunkSize, UINT32_MAX);
  std::vector<char> run(largest_run(numbers.size()) + kRunSlack, '\xFF');
  const char* const end = pack_run(room.data(), numbers.size(), run.data());
  ASSERT_EQ(run_size(run.data(), numbers.size()), end - run.data());

  unpack_sums(run.data(), run.data() + chunks, chunks, 7, room.data());
  uint32_t sum = 7;
  for (size_t index = 0; index < numbers.size(); ++index) {
    ASSERT_EQ(room[index], sum += numbers[index] + 1);
    const size_t chunk = index / kChunkSize;
    ASSERT_EQ(number_in_chunk(run.data() + chunks + chunks_size(run.data(), chunk),
                              width_at(run.data(), chunk), index % kChunkSize),
              numbers[index]);
  }
}

TEST(PackedRun, EveryWidthAndLengthReadsBack) {
  on_every_instruction_set([] {
    std::mt19937 random(1);
    for (unsigned width = 0; width < 32; ++width) {
      for (const size_t count : {1, 15, 16, 17, 128, 200}) {
        std::vector<uint32_t> numbers(count);
        for (uint32_t& number : numbers) number = random() & ((1U << width) - 1);
        expect_round_trip(numbers);
      }
    }
  });
}

TEST(PackedRun, SetBitsAreListedAndCounted) {
  on_every_instruction_set([] {
    std::mt19937 random(1);
    for (size_t bytes = 1; bytes < 40; ++bytes) {
      std::string bits(bytes + 8, '\0');
      for (char& byte : bits) byte = static_cast<char>(random());
      std::vector<uint32_t> expected;
      for (uint32_t bit = 0; bit < 8 * bytes; ++bit) {
        ASSERT_EQ(count_bits(bits.data(), bit), expected.size());
        if (((bits[bit / 8] >> (bit % 8)) & 1) != 0) expected.push_back(5 + bit);
      }
      std::vector<uint32_t> listed(expected.size() + 8);
      list_bits({bits.data(), bytes}, 5, listed.data());
      listed.resize(expected.size());
      ASSERT_EQ(listed, expected);
    }
  });
}

}  // namespace
}  // namespace thresher
