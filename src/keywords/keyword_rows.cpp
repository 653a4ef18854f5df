#include "keywords/keyword_rows.h"

namespace thresher {

RowLayout keyword_layout(RowFormat format) {
  if (is_json(format)) return {format, {{"id"}, {"keywords"}}};
  return {format, {{"id"}, {"keyword"}, {"weight", ColumnType::kReal}}};
}

void put_keywords_json(JsonWriter& json, std::span<const Keyword> keywords) {
  json.begin_array();
  for (const Keyword& keyword : keywords) {
    json.begin_object().key("text").text(keyword.text).key("weight").real(keyword.weight);
    json.end_object();
  }
  json.end_array();
}

void KeywordRows::write(std::string_view id, std::span<const Keyword> keywords) {
  if (nested_) {
    list_.clear();
    JsonWriter json(list_);
    put_keywords_json(json, keywords);
    rows_.text(id).encoded(view(list_));
  } else {
    const std::string_view cell = rows_.encode(0, id);
    for (const Keyword& keyword : keywords) {
      rows_.encoded(cell).text(keyword.text).real(keyword.weight);
    }
  }
  written_ += keywords.size();
  task_.offer_output();
}

}  // namespace thresher
