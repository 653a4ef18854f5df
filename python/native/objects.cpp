#include "objects.h"

#include "text/utf8.h"

namespace thresher::python {
namespace {

template <class Unit>
void encode(const Unit* units, size_t size, Surrogates surrogates, Bytes& out) {
  // In stretches, so that the room for the worst case stays small.
  constexpr size_t kStretch = 4 * kKiB;
  for (size_t first = 0; first < size; first += kStretch) {
    const std::span<const Unit> stretch(units + first, std::min(kStretch, size - first));
    char* next = out.extend(4 * stretch.size());
    for (const char32_t character : stretch) {
      if (character < 0x80) {
        *next++ = static_cast<char>(character);
      } else {
        const bool replace = U_IS_SURROGATE(character) && surrogates == Surrogates::kReplaced;
        next = store_character(next, replace ? U'\uFFFD' : character);
      }
    }
    out.truncate(next);
  }
}

}  // namespace

std::string_view bytes_in(nb::handle bytes) {
  char* data = nullptr;
  Py_ssize_t size = 0;
  if (PyBytes_AsStringAndSize(bytes.ptr(), &data, &size) != 0) throw nb::python_error();
  return {data, static_cast<size_t>(size)};
}

void append_utf8(nb::handle text, Surrogates surrogates, Bytes& out) {
  PyObject* const str = text.ptr();
  if (!PyUnicode_Check(str)) {
    PyErr_Format(PyExc_TypeError, "expected a str, not %s", Py_TYPE(str)->tp_name);
    throw nb::python_error();
  }
#if PY_VERSION_HEX < 0x030C0000
  if (PyUnicode_READY(str) != 0) throw nb::python_error();
#endif
  const auto size = static_cast<size_t>(PyUnicode_GET_LENGTH(str));
  if (PyUnicode_IS_ASCII(str)) {
    out.append({static_cast<const char*>(PyUnicode_DATA(str)), size});
  } else if (PyUnicode_KIND(str) == PyUnicode_1BYTE_KIND) {
    encode(PyUnicode_1BYTE_DATA(str), size, surrogates, out);
  } else if (PyUnicode_KIND(str) == PyUnicode_2BYTE_KIND) {
    encode(PyUnicode_2BYTE_DATA(str), size, surrogates, out);
  } else {
    encode(PyUnicode_4BYTE_DATA(str), size, surrogates, out);
  }
}

std::string to_utf8(nb::handle text) {
  Bytes bytes;
  append_utf8(text, Surrogates::kReplaced, bytes);
  return std::string(view(bytes));
}

nb::object to_str(std::string_view text) {
  const auto size = static_cast<Py_ssize_t>(text.size());
  if (PyObject* const str = PyUnicode_DecodeUTF8(text.data(), size, "surrogatepass")) {
    return nb::steal(str);
  }
  PyErr_Clear();
  return checked(PyUnicode_DecodeUTF8(text.data(), size, "replace"));
}

void spare_young_collections() {
  const nb::module_ collector = nb::module_::import_("gc");
  if (nb::cast<size_t>(collector.attr("get_freeze_count")()) != 0) return;  // The user's are there.
  collector.attr("freeze")();
  collector.attr("unfreeze")();
}

}  // namespace thresher::python
