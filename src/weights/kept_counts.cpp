#include "weights/kept_counts.h"

#include <algorithm>
#include <bit>

#include "base/encoding.h"

namespace thresher {
namespace {

// Postings are most of the memory that a job holds. One takes four bytes, its count above its
// document, if all of the batch's fit; otherwise eight.
struct Header {
  uint32_t documents;
  uint32_t terms;
  uint32_t postings;
  uint32_t packed;

  unsigned document_bits() const { return std::bit_width(documents); }
};

template <class T>
void read_array(ByteReader& reader, size_t size, Buffer<T>& array) {
  array.resize(size);
  if (size != 0) std::memcpy(array.data(), reader.bytes(size * sizeof(T)).data(), size * sizeof(T));
}

}  // namespace

Bytes encode_counts(Batch batch, const InvertedBatch& counts, bool with_terms) {
  Header header{static_cast<uint32_t>(batch.size()), static_cast<uint32_t>(counts.terms.size()),
                static_cast<uint32_t>(counts.postings.size()), 0};
  const unsigned shift = header.document_bits();
  uint64_t highest = std::ranges::max(counts.lengths);
  if (highest << shift > UINT32_MAX)
    highest = std::ranges::max(counts.postings, {}, &Posting::count).count;
  header.packed = static_cast<uint32_t>(highest << shift <= UINT32_MAX);

  size_t size = sizeof header + counts.lengths.size_bytes() + counts.begins.size_bytes() +
                (counts.postings.size_bytes() >> header.packed) + kMaxVarintSize;
  for (const Record& record : batch) size += record.id.size() + 1;
  if (with_terms) {
    for (const std::string_view term : counts.terms) size += term.size() + 1;
  }
  Bytes bytes;
  bytes.reserve(size);
  put_fixed(bytes, header);
  bytes.append(bytes_of(counts.lengths));
  bytes.append(bytes_of(counts.begins));
  if (header.packed != 0) {
    char* out = bytes.extend(counts.postings.size() * sizeof(uint32_t));
    for (const Posting posting : counts.postings) {
      out = store(out, (posting.count << shift) | posting.document);
    }
  } else {
    bytes.append(bytes_of(counts.postings));
  }
  for (const Record& record : batch) put_string(bytes, record.id);
  if (with_terms) {
    for (const std::string_view term : counts.terms) put_string(bytes, term);
  }
  return bytes;
}

void KeptCounts::decode(std::string_view bytes) {
  ByteReader reader(bytes);
  const auto header = reader.fixed<Header>();
  read_array(reader, header.documents, lengths_);
  read_array(reader, header.terms + 1, begins_);
  if (header.packed != 0) {
    const char* packed = reader.bytes(header.postings * sizeof(uint32_t)).data();
    const unsigned shift = header.document_bits();
    postings_.resize(header.postings);
    for (Posting& posting : postings_) {
      const auto both = load<uint32_t>(packed);
      posting = {both & ((1U << shift) - 1), both >> shift};
      packed += sizeof both;
    }
  } else {
    read_array(reader, header.postings, postings_);
  }

  read_array(reader, reader.size(), strings_);
  ByteReader strings(view(strings_));
  ids_.resize(header.documents);
  for (std::string_view& id : ids_) id = strings.string();
  terms_.resize(strings.empty() ? 0 : header.terms);
  for (std::string_view& term : terms_) term = strings.string();
}

}  // namespace thresher
