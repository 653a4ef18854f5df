#include "column.h"

namespace thresher::python {
namespace {

bool is_sequence(nb::handle value) {
  return PyList_CheckExact(value.ptr()) || PyTuple_CheckExact(value.ptr());
}

// Valid only until Python code runs.
std::span<PyObject* const> elements_of(nb::handle sequence) {
  return {PySequence_Fast_ITEMS(sequence.ptr()),
          static_cast<size_t>(PySequence_Fast_GET_SIZE(sequence.ptr()))};
}

uint64_t rough_size(PyObject* value) {
  constexpr uint64_t kUsualElement = 8;
  if (PyUnicode_Check(value)) return 1 + static_cast<uint64_t>(PyUnicode_GET_LENGTH(value));
  if (PyBytes_Check(value)) return 1 + static_cast<uint64_t>(PyBytes_GET_SIZE(value));
  return kUsualElement * (is_sequence(value) ? elements_of(value).size() : 1);
}

// Objects lie all over memory, and a list tells which ones come next: a value, its array of
// elements if it has one, and then those. GCC drops a call to a function that only prefetches.
[[gnu::always_inline]] inline void prefetch(std::span<PyObject* const> coming) {
  constexpr size_t kStep = 6;
  constexpr size_t kMostElements = 64;
  if (coming.size() <= 3 * kStep) return;
  __builtin_prefetch(coming[3 * kStep]);
  if (is_sequence(coming[2 * kStep])) {
    __builtin_prefetch(static_cast<const void*>(elements_of(coming[2 * kStep]).data()));
  }
  if (!is_sequence(coming[kStep])) return;
  const std::span<PyObject* const> elements = elements_of(coming[kStep]);
  for (const PyObject* const element : elements.first(std::min(elements.size(), kMostElements))) {
    __builtin_prefetch(element);
    __builtin_prefetch(reinterpret_cast<const char*>(element) + sizeof(PyASCIIObject));
  }
}

// Adds nothing unless every element is ASCII, not empty, and without spaces, control characters,
// commas or semicolons.
bool add_joined(std::span<PyObject* const> words, Cells& out) {
  size_t size = words.size();
  for (PyObject* const word : words) {
    if (!PyUnicode_Check(word) || !PyUnicode_IS_COMPACT_ASCII(word)) return false;
    if (PyUnicode_GET_LENGTH(word) == 0) return false;
    size += static_cast<size_t>(PyUnicode_GET_LENGTH(word));
  }
  char* const line = out.bytes.extend(size);
  char* next = line;
  for (PyObject* const word : words) {
    const auto length = static_cast<size_t>(PyUnicode_GET_LENGTH(word));
    std::memcpy(next, PyUnicode_DATA(word), length);
    next[length] = ' ';
    next += length + 1;
  }
  size_t breaks = 0;
  for (const char byte : std::span(line, size)) {
    breaks += static_cast<size_t>(byte <= ' ') | static_cast<size_t>(byte == ',') |
              static_cast<size_t>(byte == ';');
  }
  if (breaks != words.size() || words.empty()) {
    out.bytes.truncate(line);
    return false;
  }
  out.end_cell();
  return true;
}

class IterableColumn final : public ValueColumn {
 public:
  IterableColumn(nb::handle iterable, ColumnRules rules)
      : ValueColumn(std::move(rules)),
        values_(is_sequence(iterable) ? nb::borrow(iterable)
                                      : checked(PyObject_GetIter(iterable.ptr()))) {}

  std::optional<uint64_t> size() const override {
    if (!is_sequence(values_)) return std::nullopt;
    uint64_t size = 0;
    for (PyObject* const value : elements_of(values_)) size += rough_size(value);
    return size;
  }

 private:
  Value read(Cells& out) override {
    const nb::object value = next_value();
    if (!value.is_valid()) return Value::kEnd;
    count_read(rough_size(value.ptr()));
    return add_object(value, out);
  }

  nb::object next_value() {
    if (!is_sequence(values_)) return next_of(values_);
    const std::span<PyObject* const> values = elements_of(values_);
    if (position() >= values.size()) return {};
    prefetch(values.subspan(position()));
    return nb::borrow(values[position()]);
  }

  nb::object values_;  // A list, a tuple, or else an iterator.
};

}  // namespace

// Runs no Python code.
[[gnu::always_inline]] inline bool ValueColumn::add_plain(nb::handle value, Cells& out) const {
  PyObject* const object = value.ptr();
  if (PyUnicode_Check(object)) {
    if (PyUnicode_IS_COMPACT_ASCII(object)) {
      out.add({static_cast<const char*>(PyUnicode_DATA(object)),
               static_cast<size_t>(PyUnicode_GET_LENGTH(object))});
    } else {
      append_utf8(value, rules_.surrogates, out.bytes);
      out.end_cell();
    }
    return true;
  }
  if (!rules_.takes_integers || !PyLong_CheckExact(value.ptr())) return false;
  int overflow = 0;
  const long long number = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  if (overflow == 0) out.add_decimal(number);
  return overflow == 0;
}

void ValueColumn::add_element(nb::handle value, Cells& out) const {
  if (add_plain(value, out)) return;
  append_utf8(rules_.convert(position_, value), rules_.surrogates, out.bytes);
  out.end_cell();
}

ValueColumn::Value ValueColumn::add_object(nb::handle value, Cells& out) const {
  if (add_plain(value, out)) return Value::kText;
  const bool is_list = rules_.takes_lists && is_sequence(value);
  const nb::object usable = is_list ? nb::borrow(value) : rules_.convert(position_, value);
  if (!is_sequence(usable)) {
    add_element(usable, out);
    return Value::kText;
  }
  if (rules_.joins_words && add_joined(elements_of(usable), out)) return Value::kText;
  // By index, since a conversion could change the list.
  for (size_t index = 0; index < elements_of(usable).size(); ++index) {
    const nb::handle element = elements_of(usable)[index];
    if (!add_plain(element, out)) add_element(nb::borrow(element), out);
  }
  return Value::kList;
}

std::unique_ptr<ValueColumn> iterable_column(nb::handle iterable, ColumnRules rules) {
  return std::make_unique<IterableColumn>(iterable, std::move(rules));
}

}  // namespace thresher::python
