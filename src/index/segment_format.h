// What a segment's writer and reader agree on. docs/formats.md has the whole layout.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/encoding.h"
#include "base/framed_file.h"
#include "index/packed_run.h"

namespace thresher {

inline constexpr FileKind kSegmentFile = {"THRSEGMT", 1, "index segment"};

// Names are read for every result, and text only for those that are shown. A read unpacks a whole
// block: at four times this size, text is a tenth smaller and takes four times as long.
inline constexpr size_t kNameBlockSize = 512;
inline constexpr size_t kTextBlockSize = 4 * kKiB;

// In the order of the file.
enum Section : uint8_t {
  kTextBlocks,
  kPostingsSection,
  kTextTable,
  kNameBlocks,
  kNameTable,
  kLengths,
  kDictionaryKeys,
  kDictionaryGroups,
  kSections,
};

struct SegmentTrailer {
  std::array<uint64_t, kSections> ends;
  uint64_t documents;
  uint64_t total_length;
  uint64_t terms;
};
static_assert(sizeof(SegmentTrailer) >= kRunSlack, "it is what a reader of postings overruns into");

// A record of the store of names.
struct Names {
  std::string_view id;
  std::string_view title;
  std::string_view url;

  static Names read(std::string_view record) {
    ByteReader reader(record);
    Names names{reader.string()};
    if (!reader.empty()) names = {names.id, reader.string(), reader.rest()};
    return names;
  }
  void put(Bytes& record) const {
    put_string(record, id);
    if (title.empty() && url.empty()) return;
    put_string(record, title);
    record.append(url);
  }
};

}  // namespace thresher
