#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "input/batch.h"
#include "pairs/baskets.h"
#include "pairs/pair_options.h"
#include "text/vocabulary.h"

namespace thresher {

enum class RecordKind : uint8_t {
  kNothing,  // Blank or skipped.
  kBasket,
  kRow,    // A part of the order that its id names.
  kStray,  // A single item, with nothing to say which order it is in.
};

RecordKind kind_of(const Record& record, const BasketOptions& options);

// Tidies and numbers the items of baskets, and drops those that a basket repeats. Not thread-safe.
class BasketBuilder {
 public:
  BasketBuilder(BasketOptions options, bool keep_ids);

  // Adds a record as a basket. Throws BadRecord, adding nothing, if that is over the limit.
  void add(const Record& record);
  // The same in steps: any number of cells, and then the end.
  void add_cell(std::string_view cell);
  void end_basket(std::string_view id, bool id_is_place = false);

  size_t size() const { return ends_.size() + waiting_ends_.size(); }
  bool full() const { return size() == Baskets::kMost; }
  // Valid until the next call of any method.
  Baskets baskets();
  void clear();

 private:
  void add_line(std::string_view line);
  void add_item(std::string_view item);
  void add_word(std::string_view word);
  void set_waiting_lines(bool lines);
  void find_words();
  void settle();
  size_t open_size() const { return items_.size() - (ends_.empty() ? 0 : ends_.back()); }

  BasketOptions options_;
  bool keep_ids_;

  // Items wait here to be numbered many at a time: as words, or as lines that are yet to be cut.
  bool waiting_lines_ = false;
  Bytes text_;
  Buffer<ByteRange> words_;
  Buffer<uint32_t> waiting_ends_;  // Of baskets, in `text_`.
  size_t open_words_ = 0;          // Given to the basket that has not ended, repeats included.
  bool over_limit_ = false;        // Of that basket.
  std::string room_;
  Bytes scanned_;
  Buffer<uint64_t> scan_masks_;
  Buffer<TermId> numbers_;

  Vocabulary vocabulary_;
  Buffer<uint32_t> stamps_;  // By item: the latest basket that held it.
  uint32_t stamp_ = 1;
  Buffer<uint32_t> items_;
  Buffer<uint32_t> ends_;
  StringList ids_;
  Buffer<bool> id_is_place_;
  Buffer<std::string_view> names_;
};

}  // namespace thresher
