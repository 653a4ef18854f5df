// Which fields a job wants, whatever the format.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/input_options.h"

namespace thresher {

// The part of a Record that a field fills.
enum class Role : uint8_t { kText, kId, kLabel, kTitle, kUrl };

// One thing to read from each record, under the first of its names that the record has.
struct FieldSlot {
  Role role;
  FieldNames names;
  bool requested = false;  // The user gave its one name, so the input must have it.
  bool is_body = false;    // A record that has it has a text. A title alone is not one.
};

class FieldPlan {
 public:
  // A way in which a field fills a slot. Where several fields could, the lowest rank wins.
  struct Match {
    uint32_t slot;
    uint32_t rank;
  };
  struct Matches {
    std::vector<Match> matches;
    bool leads_on = false;       // A wanted field may be nested in this one.
    bool leads_to_body = false;  // And that one would be a text.
  };

  // Only so many bytes of a field's name count.
  static constexpr size_t kLongestName = 1024;

  explicit FieldPlan(const InputOptions& options);

  // The text slots are in the order in which they are read.
  std::span<const FieldSlot> slots() const { return slots_; }
  // The slot with that role; of the text slots, the last, which is the main one.
  uint32_t slot_of(Role role) const;
  // Every rank is below this, and belongs to one slot.
  uint32_t rank_count() const { return static_cast<uint32_t>(2 * names_.size()); }
  bool needs_label() const { return needs_label_; }

  // What the field at the dotted `path` is good for. `column` counts from 1; a nested field has 0.
  Matches match(std::string_view path, size_t column) const;

  // The complaint about a record or table with these `fields` that has nothing for `slot`.
  std::string missing(uint32_t slot, std::span<const std::string> fields) const;

 private:
  struct Name {
    uint32_t slot;
    std::string exact;
    std::string folded;
    size_t column;
  };

  void add(Role role, FieldNames names, const std::string& requested, bool is_body);

  std::vector<FieldSlot> slots_;
  std::vector<Name> names_;
  bool needs_label_;
};

// "Order ID", "order_id" and "OrderId" fold alike, but "_id" and "id" stay apart.
std::string fold_name(std::string_view name);

// The column that a field's name such as "2" stands for; zero if it is no such number.
size_t column_number(std::string_view name);

// "a, b, c".
std::string comma_list(std::span<const std::string> items);

}  // namespace thresher
