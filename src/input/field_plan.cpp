#include "input/field_plan.h"

#include <unicode/unistr.h>

#include <algorithm>

#include "base/parse_number.h"
#include "formats/ascii.h"
#include "formats/faults.h"

namespace thresher {

std::string fold_name(std::string_view name) {
  name = trimmed(name);
  std::string folded;
  if (std::ranges::all_of(name, is_ascii)) {
    folded = to_lower(name);
  } else {
    icu::UnicodeString::fromUTF8({name.data(), static_cast<int32_t>(name.size())})
        .findAndReplace(u'\u00A0', u' ')
        .findAndReplace(u'\uFEFF', u' ')
        .trim()
        .foldCase()
        .toUTF8String(folded);
  }
  if (folded.empty()) return folded;
  const auto is_joiner = [](char byte) { return byte == ' ' || byte == '_' || byte == '-'; };
  folded.erase(std::remove_if(folded.begin() + 1, folded.end(), is_joiner), folded.end());
  return folded;
}

size_t column_number(std::string_view name) {
  size_t number = 0;
  return parse_number(name, number) ? number : 0;
}

std::string comma_list(std::span<const std::string> items) {
  std::string list;
  for (const std::string& item : items) list += list.empty() ? item : ", " + item;
  return list;
}

FieldPlan::FieldPlan(const InputOptions& options)
    : needs_label_(options.labels == LabelSource::kField) {
  for (const std::string& field : options.text_fields) {
    add(Role::kText, options.text_names, field, true);
  }
  if (options.text_fields.empty()) {
    if (options.read_titles) {
      const FieldNames& text = options.text_names;
      add(Role::kText, {text.noun, text.option, {"title"}}, "", false);
      add(Role::kText, {text.noun, text.option, {"abstract"}}, "", true);
    }
    add(Role::kText, options.text_names, "", true);
  }
  add(Role::kId, options.id_names, options.id_field, false);
  add(Role::kLabel, options.label_names, options.label_field, false);
  add(Role::kTitle, {"title", "", {"title"}}, "", false);
  // A URL stands in for a missing id. In an order it is a product's or the shop's.
  add(Role::kUrl, options.rows_are_lists ? FieldNames() : FieldNames{"url", "", {"url"}}, "",
      false);
}

void FieldPlan::add(Role role, FieldNames names, const std::string& requested, bool is_body) {
  if (!requested.empty()) names.usual = {requested};
  for (const std::string& name : names.usual) {
    names_.push_back(
        {static_cast<uint32_t>(slots_.size()), name, fold_name(name), column_number(name)});
  }
  slots_.push_back({role, std::move(names), !requested.empty(), is_body});
}

uint32_t FieldPlan::slot_of(Role role) const {
  auto slot = static_cast<uint32_t>(slots_.size() - 1);
  while (slots_[slot].role != role) --slot;
  return slot;
}

FieldPlan::Matches FieldPlan::match(std::string_view path, size_t column) const {
  Matches found;
  const std::string folded = fold_name(path.substr(0, kLongestName));
  for (uint32_t index = 0; index < names_.size(); ++index) {
    const Name& name = names_[index];
    if (name.column != 0) {
      if (name.column == column) found.matches.push_back({name.slot, 2 * index});
    } else if (name.folded == folded) {
      found.matches.push_back({name.slot, (2 * index) + (name.exact == path ? 0 : 1)});
    } else if (name.folded.starts_with(folded) && name.folded[folded.size()] == '.') {
      found.leads_on = true;
      found.leads_to_body |= slots_[name.slot].is_body;
    }
  }
  return found;
}

std::string FieldPlan::missing(uint32_t slot, std::span<const std::string> fields) const {
  const auto& [noun, option, usual] = slots_[slot].names;
  const std::string existing =
      fields.empty() ? "there are no fields" : "the fields are: " + comma_list(fields);
  if (slots_[slot].requested) {
    return fmt::format("no field \"{}\" for {}; {}", usual.front(), option, existing);
  }
  std::string otherwise = slots_[slot].role == Role::kLabel ? ", or use --label-from" : "";
  // An export may wrap its records, as in {"data": [...]}.
  for (const std::string& field : fields) {
    const size_t dot = field.find('.');
    if (dot == std::string::npos || !otherwise.empty()) continue;
    if (std::ranges::count(match(field.substr(dot + 1), 0).matches, slot, &Match::slot) == 0)
      continue;
    otherwise = fmt::format(", or if \"{0}\" lists the records, take them out with jq '.{0}'",
                            field.substr(0, dot));
  }
  return fmt::format("no {} field (looked for {}); {}. Choose one with {}{}", noun,
                     comma_list(usual), existing, option, otherwise);
}

}  // namespace thresher
