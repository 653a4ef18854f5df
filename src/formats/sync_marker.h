#pragma once

#include <string_view>

namespace thresher {

// What our Avro files and SequenceFiles put between blocks, so that a reader can start at a split.
// It is fixed so that output is repeatable, and is not valid UTF-8, so that no text can hold it.
inline constexpr std::string_view kSyncMarker =
    "\xF9\x3B\xC1\x74\xFE\x82\x5D\xA6\xC0\x19\xF7\x6E\xB3\xFB\x48\xD5";
static_assert(kSyncMarker.size() == 16);

}  // namespace thresher
