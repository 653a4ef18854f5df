#include "index/batch_postings.h"

#include <limits>

#include "index/stored_bytes.h"

namespace thresher {
namespace {

// Most payloads are a few small numbers, which are quickest to copy as they are, after a zero byte.
// The others are a count and a packed run, since memory for them costs more time than packing does.
using Narrow = uint16_t;
constexpr size_t kMostNarrow = 48;

}  // namespace

void BatchPostings::put(std::span<const Posting> postings, std::span<const uint32_t> lengths,
                        std::span<const uint32_t> gaps, Bytes& payload) {
  const size_t size = postings.size();
  const size_t all = (3 * size) + gaps.size();
  // Stores each number, as wide as `type` is, and returns all their bits.
  const auto lay_out = [&]<class Number>(Number /*type*/, char* out) {
    uint32_t bits = 0;
    const auto set = [&](size_t index, uint32_t number) {
      store(out + (index * sizeof(Number)), static_cast<Number>(number));
      bits |= number;
    };
    for (size_t index = 0; index < size; ++index) {
      const auto [document, count] = postings[index];
      set(index, document);
      set(size + index, count);
      set((2 * size) + index, lengths[document]);
    }
    for (size_t index = 0; index < gaps.size(); ++index) set((3 * size) + index, gaps[index]);
    return bits;
  };
  if (all <= kMostNarrow) {
    char* const begin = payload.extend(1 + (sizeof(Narrow) * all));
    if (lay_out(Narrow(), store(begin, '\0')) <= std::numeric_limits<Narrow>::max()) return;
    payload.truncate(begin);
  }
  numbers_.resize(all + kChunkSize);  // The last chunk is packed whole.
  lay_out(uint32_t(), reinterpret_cast<char*>(numbers_.data()));
  run_.resize(kMaxVarintSize + largest_run(all) + kRunSlack);
  run_.truncate(pack_run(numbers_.data(), all, store_varint(run_.data(), all)));
  payload.append(run_);
}

void BatchPostings::read_numbers(std::string_view payload) {
  ByteReader reader(payload);
  const size_t count = reader.varint();
  if (count == 0) {
    const StoredArray<Narrow> narrow(reader.rest());
    numbers_.resize(narrow.size());
    uint32_t* const numbers = numbers_.data();
    for (size_t index = 0; index < narrow.size(); ++index) numbers[index] = narrow[index];
    return;
  }
  // A payload has no slack after it.
  run_.resize(reader.size() + kRunSlack);
  reader.rest().copy(run_.data(), reader.size());
  const size_t chunks = chunks_for(count);
  numbers_.resize(1 + (chunks * kChunkSize));
  uint32_t* const numbers = numbers_.data();
  numbers[0] = 0;
  unpack_sums(run_.data(), run_.data() + chunks, chunks, 0, numbers + 1);
  for (size_t index = 0; index < count; ++index) {
    numbers[index] = numbers[index + 1] - numbers[index] - 1;
  }
}

void BatchPostings::encode(std::string_view payload, size_t postings, uint32_t first_document,
                           PostingsEncoder& encoder) {
  read_numbers(payload);
  const uint32_t* const numbers = numbers_.data();
  const uint32_t* gaps = numbers + (3 * postings);
  for (size_t index = 0; index < postings;) {
    size_t positions = 0;
    for (const size_t end = std::min(postings, index + encoder.make_room()); index < end; ++index) {
      const uint32_t count = numbers[postings + index];
      encoder.add(first_document + numbers[index], count, numbers[(2 * postings) + index]);
      positions += count;
    }
    std::copy_n(gaps, positions, encoder.add_gaps(positions));
    gaps += positions;
  }
}

}  // namespace thresher
