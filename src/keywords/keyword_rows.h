#pragma once

#include <span>
#include <string_view>

#include "engine/stage.h"
#include "keywords/options.h"
#include "output/json_writer.h"
#include "output/row_format.h"
#include "output/row_writer.h"

namespace thresher {

namespace counter {
inline constexpr std::string_view kKeywords = "keywords";
}

// In JSON a row is a document, with a list of its keywords. Otherwise it is a keyword.
RowLayout keyword_layout(RowFormat format);

// An array of {"text", "weight"}.
void put_keywords_json(JsonWriter& json, std::span<const Keyword> keywords);

// Writes documents' keywords to a task's first output.
class KeywordRows {
 public:
  KeywordRows(const RowLayout& layout, Task& task)
      : task_(task), nested_(is_json(layout.format)), rows_(layout, task.output(0)) {}

  void write(std::string_view id, std::span<const Keyword> keywords);
  // Adds counter::kKeywords to the task's.
  void finish() { task_.counters().add(counter::kKeywords, written_); }

 private:
  Task& task_;
  bool nested_;
  RowWriter rows_;
  Bytes list_;
  uint64_t written_ = 0;
};

}  // namespace thresher
