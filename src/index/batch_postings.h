// One term's postings in one batch, on their way from a mapper to a reducer.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "index/postings_encoder.h"
#include "text/inverter.h"

namespace thresher {

// Holds only room to work in. Not thread-safe.
class BatchPostings {
 public:
  // `lengths` are by document, and `gaps` are those of all the postings.
  void put(std::span<const Posting> postings, std::span<const uint32_t> lengths,
           std::span<const uint32_t> gaps, Bytes& payload);

  // Adds what put() wrote for so many postings, in a batch that starts at `first_document`.
  void encode(std::string_view payload, size_t postings, uint32_t first_document,
              PostingsEncoder& encoder);

 private:
  void read_numbers(std::string_view payload);

  // Each posting's document, then each one's count, then each one's length, and then the gaps.
  Buffer<uint32_t> numbers_;
  Bytes run_;
};

}  // namespace thresher
