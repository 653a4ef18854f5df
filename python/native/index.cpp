// Reads an index. Its writing is the commands'.
#include "base/parse_number.h"
#include "bindings.h"
#include "call.h"
#include "formats/pool.h"
#include "search/searcher.h"

namespace thresher::python {
namespace {

using Snapshot = std::shared_ptr<const IndexReader>;

// Enough to be worth a task, and few enough for Ctrl-C.
constexpr size_t kTaskQueries = 32;

// For a tuple that holds nothing mutable, and so is in no cycle. The collector would otherwise
// take a fifth of the time of a loop that keeps its hits.
nb::object untracked(nb::object tuple) {
  PyObject_GC_UnTrack(tuple.ptr());
  return tuple;
}

// From the bytes of a snippet to the characters of its str.
nb::object character_ranges(const Snippet& snippet) {
  size_t characters = 0;
  size_t place = 0;
  const auto advance = [&](size_t end) {
    for (; place < end; ++place) characters += (snippet.text[place] & 0xC0) != 0x80 ? 1 : 0;
    return characters;
  };
  const nb::object ranges = make_list(snippet.highlights.size(), [&](size_t index) {
    const size_t begin = advance(snippet.highlights[index].begin);
    return untracked(nb::make_tuple(begin, advance(snippet.highlights[index].end)));
  });
  return untracked(checked(PyList_AsTuple(ranges.ptr())));
}

// `hit_type` is a named tuple. This is its _make, without a Python frame for each hit.
nb::object to_hits(const SearchResults& results, nb::handle hit_type) {
  return make_list(results.hits.size(), [&](size_t rank) {
    const SearchHit& hit = results.hits[rank];
    const nb::tuple arguments = nb::make_tuple(
        nb::make_tuple(to_str(hit.id), hit.score, to_str(hit.snippet.text),
                       character_ranges(hit.snippet), to_str(hit.title), to_str(hit.url)));
    auto* const type = reinterpret_cast<PyTypeObject*>(hit_type.ptr());
    return untracked(checked(PyTuple_Type.tp_new(type, arguments.ptr(), nullptr)));
  });
}

SearchOptions search_options(nb::handle given) {
  const auto bounded = [given](size_t index, const char* name, double most, double usual = 0) {
    if (given[index].is_none()) return usual;
    const double value = PyFloat_AsDouble(nb::object(given[index]).ptr());
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
    if (value >= 0 && value <= most) return value;
    throw Error("{}: {} is not a number from 0 to {}", name, value, most);
  };
  const SearchOptions usual;
  return {.syntax = nb::cast<bool>(given[0]),
          .bm25 = {bounded(1, "k1", Bm25Parameters::kGreatestK1, usual.bm25.k1),
                   bounded(2, "b", 1, usual.bm25.b)},
          .offset = static_cast<uint32_t>(bounded(3, "offset", UINT32_MAX)),
          .limit = static_cast<uint32_t>(bounded(4, "k", UINT32_MAX, usual.limit)),
          .snippets = nb::cast<bool>(given[5])};
}

// Each call sees the latest commit. Thread-safe, given the GIL.
class OpenIndex {
 public:
  OpenIndex(nb::handle folder, nb::handle hit_type)
      : snapshot_(std::make_shared<const IndexReader>(std::string(bytes_in(folder)))),
        hit_type_(nb::borrow(hit_type)) {
    if (PyType_Check(hit_type.ptr()) == 0 ||
        PyType_IsSubtype(reinterpret_cast<PyTypeObject*>(hit_type.ptr()), &PyTuple_Type) == 0) {
      throw nb::type_error("a hit is a named tuple");
    }
    searchers_.set_limit(1);
  }

  uint64_t documents() { return latest()->documents(); }

  nb::object search(nb::handle query, nb::handle options) {
    return to_hits(answer_one(query, search_options(options)), hit_type_);
  }

  uint64_t count(nb::handle query, bool syntax) {
    return *answer_one(query, {.syntax = syntax, .limit = 0, .count = true, .snippets = false})
                .count;
  }

  nb::object search_many(nb::handle given, nb::handle given_options, nb::handle resources) {
    const SearchOptions options = search_options(given_options);
    std::vector<std::string> queries;
    for (const nb::handle query : given) queries.push_back(to_utf8(query));
    const Snapshot snapshot = latest();
    std::vector<SearchResults> results(queries.size());
    const auto work = [&](Task& task) {
      const size_t first = task.number() * kTaskQueries;
      for (size_t index = first; index < std::min(first + kTaskQueries, queries.size()); ++index) {
        results[index] = answer(snapshot, queries[index], options);
      }
    };
    const size_t tasks = (queries.size() + kTaskQueries - 1) / kTaskQueries;
    Call call;
    const RunOptions run = call.run_options(resources);
    call.run([&] { LocalRunner(run).for_each("searching", tasks, work, {}); });
    const CollectorPause pause;
    return make_list(results.size(), [&](size_t index) {
      return to_hits(std::exchange(results[index], {}), hit_type_);
    });
  }

  bool holds(nb::handle id) { return latest()->find(to_utf8(id)).has_value(); }

  nb::object document(nb::handle id) {
    const Snapshot snapshot = latest();
    const std::optional<DocumentNumber> number = snapshot->find(to_utf8(id));
    if (!number) return nb::none();
    const Document found = DocumentReader(*snapshot).document(*number);
    return nb::make_tuple(to_str(found.id), to_str(found.text()), to_str(found.title),
                          to_str(found.url));
  }

  nb::list ids() {
    nb::list ids;
    for_ids(*latest(), [&ids](std::string_view id) { ids.append(to_str(id)); });
    return ids;
  }

  uint64_t next_number() {
    const Snapshot snapshot = latest();
    const WithoutGil released;
    uint64_t next = 0;
    for_ids(*snapshot, [&next](std::string_view id) {
      int64_t number = -1;
      if (parse_number(id, number) && number >= 0) {
        next = std::max(next, static_cast<uint64_t>(number) + 1);
      }
    });
    return next;
  }

 private:
  template <class Visit>
  static void for_ids(const IndexReader& index, Visit visit) {
    DocumentReader reader(index);
    for (uint32_t number = 0; number < index.number_limit(); ++number) {
      if (index.holds(DocumentNumber{number})) visit(reader.names(DocumentNumber{number}).id);
    }
  }

  Snapshot latest() {
    if (!snapshot_->is_current()) {
      snapshot_ = snapshot_->reopened();
      searchers_.clear();
    }
    return snapshot_;
  }

  SearchResults answer_one(nb::handle query, const SearchOptions& options) {
    const std::string text = to_utf8(query);
    const Snapshot snapshot = latest();
    const WithoutGil released;
    return answer(snapshot, text, options);
  }

  SearchResults answer(const Snapshot& snapshot, std::string_view query,
                       const SearchOptions& options) {
    std::unique_ptr<Searcher> searcher = searchers_.take();
    if (!searcher || searcher->index() != snapshot) searcher = std::make_unique<Searcher>(snapshot);
    SearchResults results = searcher->search(query, options);
    searchers_.give(std::move(searcher), 1);
    return results;
  }

  Snapshot snapshot_;
  nb::object hit_type_;
  Pool<std::unique_ptr<Searcher>> searchers_;
};

}  // namespace

void bind_index(nb::module_& module) {
  nb::class_<OpenIndex>(module, "OpenIndex")
      .def(nb::init<nb::handle, nb::handle>())
      .def("__len__", &OpenIndex::documents)
      .def("search", &OpenIndex::search, nb::arg().none(), nb::arg())
      .def("search_many", &OpenIndex::search_many)
      .def("count", &OpenIndex::count, nb::arg().none(), nb::arg())
      .def("holds", &OpenIndex::holds)
      .def("document", &OpenIndex::document)
      .def("ids", &OpenIndex::ids)
      .def("next_number", &OpenIndex::next_number);
}

}  // namespace thresher::python
