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

class IterableColumn final : public ValueColumn {
 public:
  IterableColumn(nb::handle iterable, ColumnRules rules)
      : ValueColumn(std::move(rules)),
        iterable_(nb::borrow(iterable)),
        iterator_(checked(PyObject_GetIter(iterable.ptr()))) {}

  std::optional<uint64_t> size() const override {
    if (!is_sequence(iterable_)) return std::nullopt;
    uint64_t size = 0;
    for (PyObject* const value : elements_of(iterable_)) size += rough_size(value);
    return size;
  }

 private:
  Value read(Cells& out) override {
    const nb::object value = nb::steal(PyIter_Next(iterator_.ptr()));
    if (!value.is_valid()) {
      if (PyErr_Occurred() != nullptr) throw nb::python_error();
      return Value::kEnd;
    }
    count_read(rough_size(value.ptr()));
    return add_object(value, out);
  }

  nb::object iterable_;
  nb::object iterator_;
};

}  // namespace

bool ValueColumn::add_plain(nb::handle value, Cells& out) const {
  if (PyUnicode_Check(value.ptr())) {
    append_utf8(value, rules_.surrogates, out.bytes);
    out.end_cell();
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
  // By index, since a conversion could change the list.
  for (size_t index = 0; index < elements_of(usable).size(); ++index) {
    add_element(nb::borrow(elements_of(usable)[index]), out);
  }
  return Value::kList;
}

std::unique_ptr<ValueColumn> iterable_column(nb::handle iterable, ColumnRules rules) {
  return std::make_unique<IterableColumn>(iterable, std::move(rules));
}

}  // namespace thresher::python
