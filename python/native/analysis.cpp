// thresher's own analyser: its settings, and its terms as lists of strs.
#include "base/archive.h"
#include "bindings.h"
#include "cli/analysis_flags.h"
#include "input.h"
#include "options.h"
#include "weights/term_counter.h"

namespace thresher::python {
namespace {

// Writes each batch as its distinct terms, and then each document as its length and the numbers of
// its terms among those.
class TermNumberer final : public Mapper {
 public:
  explicit TermNumberer(const AnalysisOptions& options) : analyser_(options) {}

  void map(Batch batch, Task& task) override {
    trim_vocabulary(analyser_, task);
    const Vocabulary& vocabulary = analyser_.vocabulary();
    lengths_.clear();
    tokens_.clear();
    for (const Record& record : batch) {
      const size_t begin = tokens_.size();
      for (const std::string_view field : record.fields) {
        analyser_.for_terms(field, [this](std::span<const TermId> ids) { tokens_.append(ids); });
      }
      lengths_.push_back(static_cast<uint32_t>(tokens_.size() - begin));
    }

    // An id that the batch does not use gets an empty term, so that ids serve as the numbers.
    used_.assign(vocabulary.size(), false);
    for (const TermId id : tokens_) used_[number(id)] = true;
    Bytes& out = task.output(0);
    put_varint(out, vocabulary.size());
    for (uint32_t id = 0; id < vocabulary.size(); ++id) {
      put_string(out, used_[id] ? vocabulary[TermId{id}] : std::string_view());
    }
    put_string(out, bytes_of<uint32_t>(lengths_));
    put_string(out, bytes_of<TermId>(tokens_));
  }

 private:
  Analyser analyser_;
  Buffer<uint32_t> lengths_;
  Buffer<TermId> tokens_;
  Buffer<bool> used_;
};

// Makes a list for each document. Equal terms are one str.
class TermLists final : public Sink {
 public:
  explicit TermLists(Call& call) : call_(call) {}

  const nb::list& lists() const { return lists_; }

  void write(std::string_view batches) override {
    const auto copy = std::make_shared<ResultArray<char>>();
    copy->append(batches);
    call_.post([this, copy] { read({copy->data(), copy->size()}); });
  }

 private:
  static constexpr size_t kReadAhead = 16;

  void read(std::string_view batches) {
    for (ByteReader reader(batches); !reader.empty();) {
      ranges_.resize(reader.varint());
      const char* const first = reader.rest().data();
      for (ByteRange& range : ranges_) {
        const std::string_view term = reader.string();
        const auto begin = static_cast<uint32_t>(term.data() - first);
        range = {begin, begin + static_cast<uint32_t>(term.size())};
      }
      terms_.clear();
      terms_.append({first, reader.rest().data()});
      terms_.extend(kReadAhead);
      ids_.resize(ranges_.size());
      vocabulary_.intern(terms_.data(), ranges_, ids_.data());
      const std::string_view lengths = reader.string();
      const std::string_view tokens = reader.string();
      add_lists(ByteReader(lengths), tokens.data());
    }
  }

  void add_lists(ByteReader lengths, const char* tokens) {
    while (strs_.size() < vocabulary_.size()) {
      strs_.push_back(to_str(vocabulary_[TermId{static_cast<uint32_t>(strs_.size())}]));
    }
    batch_strs_.clear();
    for (const TermId id : ids_) batch_strs_.push_back(strs_[number(id)].ptr());
    const CollectorPause pause;
    while (!lengths.empty()) {
      const size_t length = lengths.fixed<uint32_t>();
      const nb::object list = checked(PyList_New(static_cast<Py_ssize_t>(length)));
      const std::span terms(PySequence_Fast_ITEMS(list.ptr()), length);
      // Two passes, so that no store's address waits for a str; see base/scatter.h.
      for (size_t index = 0; index < length; ++index) {
        terms[index] = batch_strs_[load<uint32_t>(tokens + (index * sizeof(TermId)))];
        __builtin_prefetch(terms[index], 1);
      }
      for (PyObject* const term : terms) Py_INCREF(term);
      lists_.append(list);
      tokens += length * sizeof(TermId);
    }
  }

  Call& call_;
  Vocabulary vocabulary_;
  std::vector<nb::object> strs_;  // By its ids.
  nb::list lists_;

  // Of the latest batch.
  Bytes terms_;
  Buffer<ByteRange> ranges_;
  Buffer<TermId> ids_;
  Buffer<PyObject*> batch_strs_;
};

nb::list list_terms(nb::handle records, nb::handle packed, nb::handle resources) {
  const AnalysisOptions options = unpack_analysis(packed);
  Input input(records, resources);
  TermLists lists(input.call());
  input.call().run([&] {
    input.runner().map(
        {.name = "analysing", .make_mapper = maker<TermNumberer>(options), .outputs = {&lists}});
  });
  constexpr size_t kManyLists = 50'000;
  if (lists.lists().size() >= kManyLists) {
    const CollectorPause pause;
    spare_young_collections();
  }
  return lists.lists();
}

// For one short text at a time. The GIL stays held, and guards it.
class ShortTextAnalyser {
 public:
  explicit ShortTextAnalyser(nb::handle packed) : analyser_(unpack_analysis(packed)) {}

  nb::list terms(nb::handle text) {
    constexpr size_t kMostWords = size_t{1} << 16;
    nb::list terms;
    if (analyser_.vocabulary().size() > kMostWords) analyser_.forget();
    analyser_.for_terms(to_utf8(text), [&](std::span<const TermId> ids) {
      for (const TermId id : ids) terms.append(to_str(analyser_.vocabulary()[id]));
    });
    return terms;
  }

 private:
  Analyser analyser_;
};

nb::bytes analysis_from(nb::handle options) {
  AnalysisFlags analysis("none");
  Flags flags;
  analysis.declare(flags);
  set_flags(flags, options);
  return pack_analysis(analysis.options());
}

}  // namespace

nb::bytes pack_analysis(const AnalysisOptions& options) {
  Bytes packed;
  ArchiveWriter{packed}(options);
  return to_bytes(view(packed));
}

AnalysisOptions unpack_analysis(nb::handle packed) {
  AnalysisOptions options;
  ByteReader reader(bytes_in(packed));
  ArchiveReader{reader}(options);
  if (options.version > kAnalysisVersion) {
    throw Error("this analyser was made by a later release; upgrade thresher");
  }
  return options;
}

nb::dict describe_analysis(const AnalysisOptions& options) {
  nb::dict described;
  described["tokenizer"] = to_str(name_of(kTokenizers, options.tokenizer));
  described["stem"] = to_str(options.stem);
  described["stop_words"] = make_list(
      options.stop_words.size(), [&](size_t index) { return to_str(options.stop_words[index]); });
  described["dictionary"] =
      options.dictionary.empty() ? nb::none() : to_str(options.dictionary).attr("splitlines")();
  return described;
}

void bind_analysis(nb::module_& module) {
  module.def("analysis_from", analysis_from);
  module.def("describe_analysis",
             [](nb::handle packed) { return describe_analysis(unpack_analysis(packed)); });
  module.def("list_terms", list_terms);
  nb::class_<ShortTextAnalyser>(module, "ShortTextAnalyser")
      .def(nb::init<nb::handle>())
      .def("terms", &ShortTextAnalyser::terms);
}

}  // namespace thresher::python
