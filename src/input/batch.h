#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "input/input_format.h"

namespace thresher {

// One document, message or basket. Its bytes belong to the Chunk that produced it.
struct Record {
  std::string_view id;
  // The texts to analyse, in order. No phrase crosses from one to the next.
  std::span<const std::string_view> fields;
  std::string_view title;
  std::string_view url;
  std::string_view label;
  bool id_is_place = false;  // The id is `path:line`, for want of a better one.
  bool skipped = false;      // Unreadable, under `--on-error skip`: an id, and nothing else.
  bool is_list = false;      // The fields are the elements of an array, or a whole row's cells.
  InputFormat format = InputFormat::kText;  // Of the file that it came from.

  uint64_t text_size() const {
    uint64_t size = 0;
    for (const std::string_view field : fields) size += field.size();
    return size;
  }
};

// Consecutive records, in input order.
using Batch = std::span<const Record>;

}  // namespace thresher
