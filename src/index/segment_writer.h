#pragma once

#include <cstdint>
#include <string>
#include <vector>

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

// The streams of the documents: pieces from StoreEncoders, and a uint32_t for each document. An
// index without text leaves the first empty.
enum DocumentOutput : uint8_t { kTextsOut, kNamesOut, kLengthsOut };
// The streams of the keys: from a PostingsEncoder, and for a DictionaryWriter.
enum KeyOutput : uint8_t { kPostingsOut, kDictionaryOut };

// Assembles a segment from ordered streams, front to back: first those of the documents, then
// those of the keys. The two large ones go straight to `out`, and the others wait in spools.
class SegmentWriter {
 public:
  SegmentWriter(Sink& out, const std::string& scratch_folder);

  std::vector<Sink*> document_outputs() { return {&texts_, &names_, &lengths_}; }
  void end_documents(uint64_t documents, uint64_t total_length);
  float pivot() const;

  std::vector<Sink*> key_outputs() { return {&frame_, &dictionary_}; }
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
