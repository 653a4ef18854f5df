#include "index/batch_postings.h"

#include "index/stored_bytes.h"

namespace thresher {
namespace {

// Most payloads are a few small numbers, which are quickest to copy as they are, after a zero byte.
// The others are a count and a packed run, since memory for them costs more time than packing does.
using Narrow = uint16_t;
constexpr size_t kMostNarrow = 48;

}  // namespace

void BatchPostings::put(std::span<const Posting> postings, std::span<const uint32_t> lengths,
                        std::span<const uint32_t> places, Bytes& payload) {
  const size_t size = postings.size();
  numbers_.resize((3 * size) + places.size() + kChunkSize);  // The last chunk is packed whole.
  numbers_.resize((3 * size) + places.size());
  uint32_t* const numbers = numbers_.data();
  uint32_t* const gaps = numbers + (3 * size);
  // Flat loops, since one over each posting's positions would mispredict its end.
  for (size_t index = 1; index < places.size(); ++index) {
    gaps[index] = places[index] - places[index - 1] - 1;
  }
  size_t first = 0;
  for (size_t index = 0; index < size; ++index) {
    const auto [document, count] = postings[index];
    numbers[index] = document;
    numbers[size + index] = count;
    numbers[(2 * size) + index] = lengths[document];
    gaps[first] = places[first];
    first += count;
  }
  put_numbers(payload);
}

void BatchPostings::put_numbers(Bytes& payload) {
  const std::span<uint32_t> numbers = numbers_;
  if (numbers.size() <= kMostNarrow) {
    char* const begin = payload.extend(1 + (sizeof(Narrow) * numbers.size()));
    char* out = store(begin, '\0');
    uint32_t all = 0;
    for (const uint32_t number : numbers) {
      all |= number;
      out = store(out, static_cast<Narrow>(number));
    }
    if (all == static_cast<Narrow>(all)) return;
    payload.truncate(begin);
  }
  run_.resize(kMaxVarintSize + largest_run(numbers.size()) + kRunSlack);
  run_.truncate(
      pack_run(numbers.data(), numbers.size(), store_varint(run_.data(), numbers.size())));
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
    for (const size_t end = std::min(postings, index + encoder.room()); index < end; ++index) {
      const uint32_t count = numbers[postings + index];
      encoder.add(first_document + numbers[index], count, numbers[(2 * postings) + index]);
      positions += count;
    }
    std::copy_n(gaps, positions, encoder.add_gaps(positions));
    gaps += positions;
  }
}

}  // namespace thresher
