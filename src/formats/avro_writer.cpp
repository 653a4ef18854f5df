#include "formats/avro_writer.h"

#include "formats/sync_marker.h"

namespace thresher {
namespace {

constexpr size_t kBlockSize = 256 * kKiB;

}  // namespace

AvroWriter::AvroWriter(Sink& out, std::string_view schema_json) : out_(out) {
  Bytes header;
  header.append(kAvroMagic);
  put_avro_long(header, 2);
  put_avro_string(header, "avro.schema");
  put_avro_string(header, schema_json);
  put_avro_string(header, "avro.codec");
  put_avro_string(header, "null");
  put_avro_long(header, 0);
  header.append(kSyncMarker);
  out_.write(view(header));
}

void AvroWriter::add(std::string_view encoded_record) {
  block_.append(encoded_record);
  ++count_;
  if (block_.size() >= kBlockSize) finish();
}

void AvroWriter::finish() {
  if (count_ == 0) return;
  Bytes head;
  put_avro_long(head, count_);
  put_avro_long(head, static_cast<int64_t>(block_.size()));
  out_.write(view(head));
  block_.append(kSyncMarker);
  out_.write(view(block_));
  block_.clear();
  count_ = 0;
}

}  // namespace thresher
