#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "input/batch_builder.h"
#include "input/field_plan.h"
#include "input/read_log.h"

namespace thresher {

// Picks the wanted fields out of nested records. A format walks each record, asks child() about
// each key, and gives the values of wanted fields to put(). The elements of an array all belong to
// the array's own field. Not thread-safe.
class FieldFinder {
 public:
  // A field as last seen at its position. Records mostly repeat their keys in order, so matching
  // a key takes one comparison.
  class Field {
   public:
    bool is_root() const { return position_ == SIZE_MAX; }
    // Whether put() would keep a value.
    bool wanted() const { return !use_.matches.empty(); }

   private:
    friend class FieldFinder;
    size_t position_ = SIZE_MAX;
    std::string key_;
    std::string path_;
    FieldPlan::Matches use_;
    std::vector<Field> children_;
  };

  FieldFinder(const FieldPlan& plan, ReadLog& log);

  // Adds a record to `batch`. `walk(finder, root)` goes through it, and may be called again with
  // another finder, to list the fields for a message.
  template <class Walk>
  void add(BatchBuilder& batch, const InputFile& file, uint64_t number, const Walk& walk) {
    batch.add(file, number, [&] {
      if (!sampled_) [[unlikely]] {
        std::vector<std::string> fields = list_fields(walk);
        sampled_ = fields.empty() || fields.back() != kUnreadable;
        if (sampled_) log_.add_sample(file.index, number, file.place(number), std::move(fields));
      }
      begin_record();
      walk(*this, root_);
      if (const FieldSlot* const lacking = end_record(batch)) [[unlikely]] {
        const auto slot = static_cast<uint32_t>(lacking - plan_.slots().data());
        throw BadRecord(plan_.missing(slot, list_fields(walk)));
      }
    });
  }

  // The member of `parent` that is at `position`, from 0; nullptr if nothing in it is wanted, or if
  // `parent` is null. Valid until the next call with the same parent.
  Field* child(Field* parent, size_t position, std::string_view key) {
    if (parent == nullptr || !parent->use_.leads_on) return nullptr;
    if (position < parent->children_.size()) {
      Field& field = parent->children_[position];
      if (field.position_ == position && field.key_ == key) return if_useful(field);
    }
    return if_useful(learn(*parent, position, key));
  }

  // `value` must outlast the walk. If `is_escaped`, it is the inside of a JSON string.
  void put(const Field& field, std::string_view value, bool is_escaped = false);
  // For a value that will not last.
  void put_copy(const Field& field, std::string_view value);
  // A null or an empty array: the field is there, with nothing in it.
  void put_nothing(const Field& field);

  // A format calls these around each array.
  size_t begin_list() const { return values_.size(); }
  void end_list(size_t begin) {
    for (Value& value : std::span(values_).subspan(begin)) value.in_list = true;
  }

  size_t memory() const { return values_.memory() + copies_.memory(); }

 private:
  static constexpr uint32_t kAbsent = UINT32_MAX;
  static constexpr std::string_view kUnreadable = "...";  // Ends the list of a damaged record.

  struct Value {
    FieldPlan::Match match;
    std::string_view text;
    size_t copy;  // If not zero, the text is `copies_[copy - 1]` instead.
    bool is_escaped;
    bool in_list = false;
  };

  static Field* if_useful(Field& field) {
    return field.wanted() || field.use_.leads_on ? &field : nullptr;
  }
  Field& learn(Field& parent, size_t position, std::string_view key);
  void begin_record();
  // Hands over the best field for each slot. Returns a slot that the record needs and lacks, if
  // any.
  const FieldSlot* end_record(BatchBuilder& batch);

  template <class Walk>
  std::vector<std::string> list_fields(const Walk& walk) const {
    FieldFinder lister(plan_, log_);
    lister.listing_ = true;
    try {
      walk(lister, lister.root_);
    } catch (const BadRecord&) {
      lister.listed_.emplace_back(kUnreadable);
    }
    return std::move(lister.listed_);
  }

  const FieldPlan& plan_;
  ReadLog& log_;
  Field root_;
  Buffer<Value> values_;
  StringList copies_;
  std::vector<uint32_t> best_ranks_;  // By slot, in this record.
  bool body_is_null_ = false;         // Something that would hold the text is null or empty.
  std::vector<std::string> paths_;    // By rank: a field that matched so, until it is logged.
  std::vector<uint8_t> logged_;       // By rank.
  bool sampled_ = false;
  bool listing_ = false;
  std::vector<std::string> listed_;
};

}  // namespace thresher
