#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "cells.h"
#include "objects.h"

namespace thresher::python {

struct ColumnRules {
  bool takes_integers = false;  // As decimals.
  bool takes_lists = false;
  // A list of plain words may become one text, with spaces between them. It is quicker to read.
  bool joins_words = false;
  Surrogates surrogates = Surrogates::kReplaced;
  // Gets the position of any other value, and the value. Returns a str or a list, or raises.
  nb::object convert;
};

// Copies values out of Python, one after another. All of it needs the GIL.
class ValueColumn {
 public:
  enum class Value : uint8_t { kEnd, kText, kList };

  explicit ValueColumn(ColumnRules rules) : rules_(std::move(rules)) {}
  virtual ~ValueColumn() = default;
  ValueColumn(const ValueColumn&) = delete;
  ValueColumn& operator=(const ValueColumn&) = delete;

  // Adds the next value: a cell, or a cell for each element of a list.
  Value next(Cells& out) {
    const Value value = read(out);
    ++position_;
    return value;
  }

  // Roughly the bytes of all values, if that can be told without using them up.
  virtual std::optional<uint64_t> size() const = 0;
  // The share of size() that has been read.
  uint64_t size_read() const { return size_read_; }

 protected:
  const ColumnRules& rules() const { return rules_; }
  uint64_t position() const { return position_; }
  void count_read(uint64_t size) { size_read_ += size; }
  Value add_object(nb::handle value, Cells& out) const;
  void add_element(nb::handle value, Cells& out) const;

 private:
  virtual Value read(Cells& out) = 0;
  bool add_plain(nb::handle value, Cells& out) const;

  ColumnRules rules_;
  uint64_t position_ = 0;
  uint64_t size_read_ = 0;
};

std::unique_ptr<ValueColumn> iterable_column(nb::handle iterable, ColumnRules rules);

// `pieces` are objects with __arrow_c_stream__ or __arrow_c_array__. If they come as a list, their
// arrays are all fetched at once, which tells the size.
std::unique_ptr<ValueColumn> arrow_column(nb::handle pieces, ColumnRules rules);

}  // namespace thresher::python
