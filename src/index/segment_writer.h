#pragma once

#include <cstdint>
#include <string>

#include "index/dictionary.h"
#include "index/record_store.h"
#include "index/segment_format.h"

namespace thresher {

// What a manifest knows of a segment's file.
struct SegmentFile {
  uint64_t bytes = 0;
  uint64_t checksum = 0;
  uint32_t documents = 0;

  bool operator==(const SegmentFile&) const = default;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.bytes, self.checksum, self.documents);
  }
};

// Assembles a segment from ordered streams, front to back: first those of the documents, then
// those of the keys. The two large ones go straight to `out`, and the others wait in spools.
class SegmentWriter {
 public:
  SegmentWriter(Sink& out, const std::string& scratch_folder);

  // Pieces from StoreEncoders. An index without text sends none to texts().
  Sink& texts() { return texts_; }
  Sink& names() { return names_; }
  // A uint32_t for each document.
  Sink& lengths() { return lengths_; }
  void end_documents(uint64_t documents, uint64_t total_length);
  float pivot() const;

  Sink& postings() { return frame_; }
  Sink& dictionary() { return dictionary_; }
  uint64_t terms() const { return dictionary_.terms(); }
  SegmentFile finish();

 private:
  // Joins small writes.
  class Gatherer final : public Sink {
   public:
    explicit Gatherer(Sink& out) : out_(out) {}
    void write(std::string_view bytes) override;
    void flush();

   private:
    Sink& out_;
    Bytes held_;
  };

  Gatherer gatherer_;
  FrameWriter frame_;
  Spool text_table_;
  Spool name_blocks_;
  Spool name_table_;
  Spool lengths_;
  Spool keys_;
  Spool groups_;
  StoreWriter texts_;
  StoreWriter names_;
  DictionaryWriter dictionary_;
  SegmentTrailer trailer_{};
};

}  // namespace thresher
