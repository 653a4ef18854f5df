// How strings travel between tasks: the size, and then the bytes in compressed pieces.
#pragma once

#include <string_view>

#include "base/archive.h"
#include "base/sink.h"
#include "formats/stream_reader.h"

namespace thresher {

void pack(std::string_view bytes, Sink& out);
// These throw DamagedData.
Bytes unpack(StreamReader& in);
void copy_packed(StreamReader& in, Sink& out);

template <class... Values>
Bytes archived(const Values&... values) {
  Bytes bytes;
  ArchiveWriter archive(bytes);
  archive(values...);
  return bytes;
}

template <class Value>
Value unarchived(std::string_view bytes) {
  ByteReader in(bytes);
  ArchiveReader archive(in);
  Value value{};
  archive(value);
  return value;
}

}  // namespace thresher
