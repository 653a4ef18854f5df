#pragma once

#include <cstdint>
#include <string_view>

#include "base/sink.h"
#include "formats/avro.h"

namespace thresher {

// Writes an uncompressed Avro container file, whose bytes depend on the records alone.
class AvroWriter {
 public:
  AvroWriter(Sink& out, std::string_view schema_json);

  // One record in Avro's binary encoding, as put_avro_long and put_avro_string build it.
  void add(std::string_view encoded_record);
  // Writes what is still buffered.
  void finish();

 private:
  Sink& out_;
  Bytes block_;
  int64_t count_ = 0;
};

}  // namespace thresher
