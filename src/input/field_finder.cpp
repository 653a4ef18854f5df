#include "input/field_finder.h"

#include <algorithm>
#include <new>

namespace thresher {
namespace {

// Members past this position share one place in the cache.
constexpr size_t kCachedPositions = 256;
constexpr size_t kMostListed = 40;
constexpr int kDeepestListed = 3;

}  // namespace

FieldFinder::FieldFinder(const FieldPlan& plan, ReadLog& log)
    : plan_(plan), log_(log), best_ranks_(plan.slots().size(), kAbsent) {
  root_.use_.leads_on = true;
  // A record that is a bare value, or an array of them, is its own text.
  const uint32_t text = plan.slot_of(Role::kText);
  if (!plan.slots()[text].requested) root_.use_.matches.push_back({text, plan.rank_count()});
  paths_.resize(plan.rank_count() + 1);
  paths_.back() = "the whole record";
  logged_.resize(paths_.size());
}

FieldFinder::Field& FieldFinder::learn(Field& parent, size_t position, std::string_view key) {
  const size_t cached = std::min(position, kCachedPositions);
  if (cached >= parent.children_.size()) parent.children_.resize(cached + 1);
  Field& field = parent.children_[cached];
  const bool nested = &parent != &root_;
  key = key.substr(0, FieldPlan::kLongestName);
  field.position_ = position;
  field.key_ = key;
  field.path_ = nested ? parent.path_ + '.' + field.key_ : field.key_;
  field.children_.clear();
  if (!listing_) {
    field.use_ = plan_.match(field.path_, nested ? 0 : position + 1);
    for (const FieldPlan::Match& match : field.use_.matches) {
      if (logged_[match.rank] == 0) paths_[match.rank] = excerpt(field.path_);
    }
  } else if (listed_.size() < kMostListed) {
    if (nested) std::erase(listed_, excerpt(parent.path_));
    const std::string name = excerpt(field.path_);
    if (std::ranges::count(listed_, name) == 0) listed_.push_back(name);
    field.use_.leads_on = std::ranges::count(field.path_, '.') + 1 < kDeepestListed;
  } else {
    field.use_.leads_on = false;
  }
  return field;
}

void FieldFinder::begin_record() {
  values_.clear();
  copies_.clear();
  std::ranges::fill(best_ranks_, kAbsent);
  body_is_null_ = false;
}

void FieldFinder::put(const Field& field, std::string_view value, bool is_escaped) {
  for (const FieldPlan::Match match : field.use_.matches) {
    best_ranks_[match.slot] = std::min(best_ranks_[match.slot], match.rank);
    // Built in place: copying a struct that was just written in small parts stalls the processor.
    new (values_.extend(1)) Value{match, value, 0, is_escaped};
  }
}

void FieldFinder::put_copy(const Field& field, std::string_view value) {
  const size_t first = values_.size();
  put(field, {});
  copies_.push_back(value);
  for (Value& added : std::span(values_).subspan(first)) added.copy = copies_.size();
}

void FieldFinder::put_nothing(const Field& field) {
  for (const FieldPlan::Match match : field.use_.matches) {
    best_ranks_[match.slot] = std::min(best_ranks_[match.slot], match.rank);
  }
  body_is_null_ |= field.use_.leads_to_body;
}

const FieldSlot* FieldFinder::end_record(BatchBuilder& batch) {
  const std::span<const FieldSlot> slots = plan_.slots();
  bool has_body = body_is_null_;
  for (uint32_t slot = 0; slot < slots.size(); ++slot) {
    const uint32_t rank = best_ranks_[slot];
    if (rank == kAbsent) continue;
    has_body |= slots[slot].is_body;
    if (logged_[rank] == 0) [[unlikely]] {
      log_.add_field(slot, paths_[rank]);
      logged_[rank] = 1;
    }
    for (const Value& value : values_) {
      if (value.match.rank != rank) continue;
      if (value.in_list && slots[slot].is_body) batch.mark_list();
      if (value.is_escaped) {
        batch.put_escaped(slots[slot].role, value.text);
      } else {
        batch.put(slots[slot].role, value.copy == 0 ? value.text : copies_[value.copy - 1]);
      }
    }
  }
  if (!has_body) return &slots[plan_.slot_of(Role::kText)];
  if (!plan_.needs_label()) return nullptr;
  const uint32_t label = plan_.slot_of(Role::kLabel);
  return best_ranks_[label] == kAbsent ? &slots[label] : nullptr;
}

}  // namespace thresher
