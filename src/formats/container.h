// What Avro files and SequenceFiles have in common: a header of unknown length, then frames that
// each say how long they are and how many records they hold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/encoding.h"
#include "formats/faults.h"
#include "formats/stream_reader.h"

namespace thresher {

inline constexpr size_t kSyncSize = 16;

// Consumes the header that `parse(ByteReader&)` reads and returns.
template <class Parse>
auto read_header(StreamReader& in, Parse parse) {
  constexpr size_t kLargestHeader = 16 * kMiB;
  for (size_t size = StreamReader::kOpeningSize;; size *= 4) {
    const std::string_view bytes = in.peek(size);
    ByteReader reader(bytes);
    try {
      auto header = parse(reader);
      in.consume(bytes.size() - reader.size());
      return header;
    } catch (const Malformed&) {
      throw;
    } catch (const DamagedData&) {
      if (bytes.size() < size || size >= kLargestHeader) {
        throw DamagedData("the header is cut short or damaged");
      }
    }
  }
}

struct Frames {
  PooledBytes bytes;
  uint64_t records;
};

// Hands over about `size` bytes of whole frames; none at the end. `skip(ByteReader&)` passes one
// frame and returns the number of its records.
template <class Skip>
Frames take_frames(StreamReader& in, size_t size, Skip skip) {
  uint64_t records = 0;
  PooledBytes bytes = in.take_records(size, [&](std::string_view window, bool /*last*/) {
    size_t end = 0;
    try {
      for (ByteReader reader(window); !reader.empty(); end = window.size() - reader.size()) {
        records += skip(reader);
      }
    } catch (const Malformed&) {
      if (end == 0) throw;
    } catch (const DamagedData&) {
      return end;  // The rest of this frame is yet to be read.
    }
    return end;
  });
  return {std::move(bytes), records};
}

// The `size` bytes of a block, if that is a size that one can have.
inline std::string_view read_block(ByteReader& in, int64_t size) {
  if (size < 0 || static_cast<uint64_t>(size) > kMaxDocumentSize) {
    throw Malformed("a block is damaged, or over the limit of 1 GiB");
  }
  return in.bytes(static_cast<uint64_t>(size));
}

inline void read_sync(ByteReader& in, std::string_view marker) {
  if (in.bytes(kSyncSize) != marker) throw Malformed("the file is damaged: a sync marker is wrong");
}

// Throws Malformed with `complaint` unless `in` starts with `magic`.
inline void read_magic(ByteReader& in, std::string_view magic, const char* complaint) {
  if (in.bytes(std::min(magic.size(), in.size())) != magic) throw Malformed(complaint);
}

}  // namespace thresher
