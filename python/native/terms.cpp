#include "terms.h"

#include <ranges>

#include "base/encoding.h"
#include "bindings.h"
#include "call.h"

namespace thresher::python {
namespace {

constexpr int64_t kAbsent = -1;

// Loops that make millions of objects hold the GIL, so they look for Ctrl-C themselves.
void check_signals(size_t step) {
  if (step % (size_t{1} << 16) == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
}

nb::object to_list(const SortedTerms& terms) {
  return make_list(terms.size(), [&terms](size_t column) {
    check_signals(column);
    return to_str(terms[column]);
  });
}

SortedTerms select(const SortedTerms& terms, const Vector<const bool>& kept) {
  if (kept.size() != terms.size()) throw nb::value_error("the mask has another length");
  SortedTerms selection;
  for (size_t column = 0; column < kept.size(); ++column) {
    if (kept.data()[column]) selection.push_back(terms[column]);
  }
  return selection;
}

// The first place from `from` on whose term is not before `text`. Near ones are found soonest.
size_t gallop(const SortedTerms& terms, std::string_view text, size_t from) {
  size_t step = 1;
  for (; from + step <= terms.size() && terms[from + step - 1] < text; step *= 2) from += step;
  const auto places = std::views::iota(from, std::min(from + step - 1, terms.size()));
  const auto found =
      std::ranges::partition_point(places, [&](size_t place) { return terms[place] < text; });
  return from + static_cast<size_t>(found - places.begin());
}

nb::object columns_in(const SortedTerms& terms, nb::handle vocabulary) {
  ResultArray<int64_t> columns;
  std::fill_n(columns.extend(terms.size()), terms.size(), kAbsent);
  if (nb::isinstance<SortedTerms>(vocabulary)) {
    const auto& known = nb::cast<const SortedTerms&>(vocabulary);
    const WithoutGil released;
    for (size_t index = 0, place = 0; index < columns.size(); ++index) {
      place = gallop(known, terms[index], place);
      if (place < known.size() && known[place] == terms[index]) columns[index] = place++;
    }
  } else {
    const nb::object get = vocabulary.attr("get");
    for (size_t index = 0; index < columns.size(); ++index) {
      check_signals(index);
      const nb::object column = get(to_str(terms[index]));
      if (!column.is_none()) columns[index] = nb::cast<int64_t>(column);
    }
  }
  return to_array(std::move(columns));
}

nb::tuple merge(const SortedTerms& first, const SortedTerms& second) {
  SortedTerms both;
  ResultArray<int64_t> first_places;
  ResultArray<int64_t> second_places;
  {
    const WithoutGil released;
    while (true) {
      const size_t a = first_places.size();
      const size_t b = second_places.size();
      const bool has_a = a < first.size();
      const bool has_b = b < second.size();
      if (!has_a && !has_b) break;
      const int order = has_a && has_b ? first[a].compare(second[b]) : (has_a ? -1 : 1);
      if (order <= 0) first_places.push_back(static_cast<int64_t>(both.size()));
      if (order >= 0) second_places.push_back(static_cast<int64_t>(both.size()));
      both.push_back(order <= 0 ? first[a] : second[b]);
    }
  }
  return nb::make_tuple(std::move(both), to_array(std::move(first_places)),
                        to_array(std::move(second_places)));
}

// Pickles hold this: each term after its length, as a varint.
nb::bytes get_state(const SortedTerms& terms) {
  Bytes state;
  for (size_t index = 0; index < terms.size(); ++index) put_string(state, terms[index]);
  return to_bytes(view(state));
}

void set_state(SortedTerms* self, nb::handle state) {
  SortedTerms terms;
  for (ByteReader reader(bytes_in(state)); !reader.empty();) terms.push_back(reader.string());
  new (self) SortedTerms(std::move(terms));
}

}  // namespace

void bind_terms(nb::module_& module) {
  nb::class_<SortedTerms>(module, "Terms")
      .def("__len__", [](const SortedTerms& terms) { return terms.size(); })
      .def("__getstate__", get_state)
      .def("__setstate__", set_state)
      .def("to_list", to_list)
      .def("select", select)
      .def("columns_in", columns_in)
      .def("merge", merge);
}

}  // namespace thresher::python
