#include "base/error.h"
#include "bindings.h"
#include "input.h"
#include "search/query_lexer.h"

namespace thresher::python {
namespace {

void raise(const char* kind, const Error& error) {
  const nb::object exception =
      nb::module_::import_("thresher._errors").attr("translate")(kind, to_str(error.what()));
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const QueryError& error) {
    raise("query", error);
  } catch (const DamagedData& error) {
    raise("damage", error);
  } catch (const MemoryExceeded& error) {
    raise("memory", error);
  } catch (const Error& error) {
    raise("other", error);
  }
}

nb::list read_texts(nb::handle records, nb::handle resources) {
  Input input(records, resources);
  nb::list texts;
  const auto append = [&texts](Batch batch) {
    for (const Record& record : batch) {
      std::string text;
      for (const std::string_view& field : record.fields) {
        (text += &field == record.fields.data() ? "" : "\n") += field;
      }
      texts.append(to_str(text));
    }
  };
  input.call().run([&] {
    for_batches(input.source(),
                [&](Batch batch) { input.call().with_python([&] { append(batch); }); });
  });
  return texts;
}

}  // namespace
}  // namespace thresher::python

NB_MODULE(_native, module) {  // NOLINT: nanobind's macro.
  using namespace thresher::python;
  // Objects that a daemon thread holds at exit are no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = THRESHER_VERSION;
  module.def("read_texts", read_texts);
  module.def("usual_names", usual_names);
  for (const auto bind : {bind_analysis, bind_classifier, bind_commands, bind_terms, bind_counts,
                          bind_index, bind_tfidf_model}) {
    bind(module);
  }
}
