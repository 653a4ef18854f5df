#include "search/prefix_postings.h"

#include <vector>

namespace thresher {
namespace {

std::vector<StoredPostings> expand(const Segment& segment, const Query& prefix) {
  std::vector<StoredPostings> terms;
  for (DictionaryCursor cursor(segment.dictionary(), prefix.terms[0]);
       !cursor.at_end() && cursor.key().starts_with(prefix.terms[0]); cursor.next()) {
    terms.push_back(segment.postings(cursor.entry()));
  }
  for (const std::string& stem : std::span(prefix.terms).subspan(1)) {
    if (const StoredPostings postings = segment.postings(stem); postings.size != 0) {
      terms.push_back(postings);
    }
  }
  return terms;
}

template <class Visit>
void for_postings(std::span<const StoredPostings> terms, Visit visit) {
  for (const StoredPostings& postings : terms) {
    for (PostingsCursor cursor(postings); !cursor.at_end(); cursor.next_block()) {
      const uint32_t* sums = cursor.count_sums();
      for (const uint32_t document : cursor.documents()) {
        visit(Posting{document, sums[1] - sums[0]});
        ++sums;
      }
    }
  }
}

}  // namespace

bool matches_prefix(const Query& prefix, std::string_view term) {
  return term.starts_with(prefix.terms[0]) ||
         std::ranges::find(prefix.terms, term) != prefix.terms.end();
}

Buffer<Posting> prefix_postings(const LiveSegment& live, const Query& prefix) {
  // With fewer postings than one in so many documents, sorting beats counting in an array.
  constexpr uint64_t kSparse = 64;
  const std::vector<StoredPostings> terms = expand(*live.segment, prefix);
  uint64_t total = 0;
  for (const StoredPostings& postings : terms) total += postings.size;

  Buffer<Posting> all;
  if (total * kSparse < live.file.documents) {
    for_postings(terms, [&all](Posting posting) { all.push_back(posting); });
    std::ranges::sort(all, {}, &Posting::document);
  } else {
    Buffer<uint32_t> counts(live.file.documents, 0);
    for_postings(terms, [&counts](Posting posting) { counts[posting.document] += posting.count; });
    Posting* next = all.extend(std::min<uint64_t>(total, counts.size()) + 1);
    for (uint32_t document = 0; document < counts.size(); ++document) {
      *next = {document, counts[document]};
      next += static_cast<int>(counts[document] != 0);
    }
    all.truncate(next);
  }
  size_t kept = 0;
  for (const Posting posting : all) {
    if (kept != 0 && all[kept - 1].document == posting.document) {
      all[kept - 1].count += posting.count;
    } else if (!live.is_deleted(posting.document)) {
      all[kept++] = posting;
    }
  }
  all.resize(kept);
  return all;
}

}  // namespace thresher
