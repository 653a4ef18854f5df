#include "formats/sequence_file_writer.h"

#include "formats/sequence_file.h"
#include "formats/sync_marker.h"

namespace thresher {
namespace {

constexpr size_t kSyncInterval = 100 * kKiB;

}  // namespace

SequenceFileWriter::SequenceFileWriter(Sink& out) : out_(out) {
  pending_.append(kSequenceFileMagic);
  put_hadoop_text(pending_, kTextClass);
  put_hadoop_text(pending_, kTextClass);
  put_fixed(pending_, uint16_t{0});  // Neither records nor blocks are compressed.
  put_fixed(pending_, uint32_t{0});  // No metadata.
  pending_.append(kSyncMarker);
}

void SequenceFileWriter::add(std::string_view key, std::string_view value) {
  if (pending_.size() >= kSyncInterval) {
    finish();
    put_fixed(pending_, kSyncEscape);
    pending_.append(kSyncMarker);
  }
  pending_.extend(2 * sizeof(uint32_t));
  const size_t start = pending_.size();
  put_hadoop_text(pending_, key);
  const auto key_size = static_cast<uint32_t>(pending_.size() - start);
  put_hadoop_text(pending_, value);
  const auto record_size = static_cast<uint32_t>(pending_.size() - start);
  char* const sizes = pending_.data() + start - (2 * sizeof(uint32_t));
  store(store(sizes, big_endian(record_size)), big_endian(key_size));
}

void SequenceFileWriter::finish() {
  out_.write(view(pending_));
  pending_.clear();
}

}  // namespace thresher
