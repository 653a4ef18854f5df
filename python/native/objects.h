// Between Python's objects and thresher's. All of it needs the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "result_array.h"

namespace thresher::python {

namespace nb = nanobind;

// Takes over the new reference that a function of Python's C API returns, or throws its error.
inline nb::object checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

// Not valid at the end.
inline nb::object next_of(nb::handle iterator) {
  nb::object next = nb::steal(PyIter_Next(iterator.ptr()));
  if (!next.is_valid() && PyErr_Occurred() != nullptr) throw nb::python_error();
  return next;
}

// Lives as long as `bytes` does.
std::string_view bytes_in(nb::handle bytes);
inline nb::bytes to_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

// A str may hold halves of surrogate pairs, and UTF-8 may not.
enum class Surrogates : uint8_t {
  kReplaced,  // By U+FFFD.
  kKept,      // In three bytes each, so that byte order is still the order of strs.
};

// Unlike Python's own conversion, this leaves no copy inside the str.
void append_utf8(nb::handle text, Surrogates surrogates, Bytes& out);
std::string to_utf8(nb::handle text);

// Restores the surrogates that were kept. Any other bytes that are not UTF-8 become U+FFFD.
nb::object to_str(std::string_view text);

// The value of that name in a table of Named values.
template <class Table>
auto value_named(const Table& table, nb::handle name) {
  const std::string text = to_utf8(name);
  for (const auto& [known, value] : table) {
    if (known == text) return value;
  }
  throw nb::value_error(text.c_str());
}

// `make(index)` gives each element.
template <class Make>
nb::object make_list(size_t size, Make make) {
  nb::object list = checked(PyList_New(static_cast<Py_ssize_t>(size)));
  for (size_t index = 0; index < size; ++index) {
    PyList_SET_ITEM(list.ptr(), index, nb::object(make(index)).release().ptr());
  }
  return list;
}

// Moves all objects to the cycle collector's oldest generation, where a large result would end up
// only after being searched twice.
void spare_young_collections();

// Holds the cycle collector back while many containers are made.
class CollectorPause {
 public:
  CollectorPause() : was_on_(PyGC_Disable() != 0) {}
  ~CollectorPause() {
    if (was_on_) PyGC_Enable();
  }
  CollectorPause(const CollectorPause&) = delete;
  CollectorPause& operator=(const CollectorPause&) = delete;

 private:
  bool was_on_;
};

template <class T>
using Vector = nb::ndarray<T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<T> span_of(const Vector<T>& vector) {
  return {vector.data(), vector.size()};
}

// A NumPy array that takes over the values.
template <class T>
nb::object to_array(ResultArray<T> values) {
  values.reserve(1);  // NumPy takes no null pointer.
  auto owned = std::make_unique<ResultArray<T>>(std::move(values));
  const nb::capsule owner(owned.get(),
                          [](void* held) noexcept { delete static_cast<ResultArray<T>*>(held); });
  ResultArray<T>& held = *owned.release();
  return nb::cast(nb::ndarray<nb::numpy, T>(held.data(), {held.size()}, owner));
}

}  // namespace thresher::python
