#include "index/index_check.h"

#include <xxhash.h>

#include "index/key_merger.h"

namespace thresher {
namespace {

// Summed over all documents, this tells whether two structures pair ids and numbers alike.
uint64_t fingerprint(std::string_view id, uint32_t document) {
  return XXH3_64bits_withSeed(id.data(), id.size(), document);
}

// Returns the sum of the ids' fingerprints.
uint64_t verify_documents(const LiveSegment& live, bool stores_text) {
  const Segment& segment = *live.segment;
  require_intact(segment.texts().size() == (stores_text ? segment.documents() : 0),
                 "text is missing");
  StoreReader names;
  StoreReader texts;
  uint64_t fingerprints = 0;
  uint64_t total_length = 0;
  for (uint32_t document = 0; document < segment.documents(); ++document) {
    const std::string_view record = names.record(segment.names(), document);
    segment.note_read(record.size() + sizeof(uint32_t));
    fingerprints += fingerprint(Names::read(record).id, document);
    total_length += segment.lengths()[document];
    if (!stores_text) continue;
    ByteReader fields(texts.record(segment.texts(), document));
    segment.note_read(fields.size());
    while (!fields.empty()) fields.string();
  }
  uint64_t deleted_length = 0;
  for (const uint32_t document : live.deleted) deleted_length += segment.lengths()[document];
  require_intact(total_length == segment.total_length() && deleted_length == live.deleted_length,
                 "the lengths do not add up");
  return fingerprints;
}

void verify_postings(const Segment& segment, const StoredPostings& postings,
                     Buffer<uint32_t>& room) {
  const float pivot = segment.pivot();
  size_t leading = 0;
  for (PostingsCursor cursor(postings); !cursor.at_end(); cursor.next_block()) {
    const std::span<const uint32_t> documents = cursor.documents();
    for (uint32_t index = 0; index < documents.size(); ++index) {
      const std::span<const uint32_t> positions = cursor.positions(index, room);
      require_intact(std::ranges::is_sorted(positions), "positions are out of order");
      const float dilution = dilution_of(pivot, segment.lengths()[documents[index]],
                                         static_cast<uint32_t>(positions.size()));
      require_intact(dilution >= cursor.dilution() && dilution >= cursor.summary().least_dilution,
                     "a score passes its bound");
      leading += static_cast<size_t>(dilution <= cursor.summary().leading_dilution);
    }
    segment.note_read(postings.bytes.size() * documents.size() / postings.size);
  }
  require_intact(postings.size <= kBlockSize || leading >= kLeadingPostings,
                 "a term's best scores are overstated");
}

uint64_t verify_keys(const Segment& segment) {
  const KeyDictionary& dictionary = segment.dictionary();
  const size_t group_size = segment.section(kDictionaryKeys).size() / (dictionary.groups() + 1);
  for (size_t group = 0; group < dictionary.groups(); ++group) {
    const DictionaryCursor found(dictionary, dictionary.first_key(group));
    require_intact(found.key() == dictionary.first_key(group), "a key cannot be found");
    segment.note_read(group_size);
  }
  Buffer<uint32_t> room;
  std::string previous;
  uint64_t fingerprints = 0;
  uint64_t terms = 0;
  uint64_t offset = 0;
  for (DictionaryCursor cursor(dictionary, ""); !cursor.at_end(); cursor.next()) {
    require_intact(cursor.key() > previous && cursor.entry().offset == offset,
                   "keys are out of order");
    previous = cursor.key();
    segment.note_read(previous.size());
    terms += static_cast<uint64_t>(is_term(previous));
    if (previous.starts_with(kIdPrefix)) {
      fingerprints += fingerprint(cursor.key().substr(kIdPrefix.size()),
                                  segment.id_entry(cursor.entry()).document);
    } else {
      verify_postings(segment, segment.postings(cursor.entry()), room);
      offset += cursor.entry().value;
    }
  }
  require_intact(terms == segment.terms() && offset == segment.section(kPostingsSection).size(),
                 "terms are missing");
  return fingerprints;
}

}  // namespace

void verify_index(const IndexReader& index) {
  for (const LiveSegment& live : index.segments()) {
    live.segment->verify_checksum();
    live.segment->reading([&] {
      require_intact(
          verify_documents(live, index.settings().stores_text) == verify_keys(*live.segment),
          "the ids disagree");
    });
  }
}

uint64_t count_terms(const IndexReader& index) {
  uint64_t terms = 0;
  for (KeyMerger keys(index.segments()); keys.next();) {
    terms += static_cast<uint64_t>(is_term(keys.key()));
  }
  return terms;
}

}  // namespace thresher
