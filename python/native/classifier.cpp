// Applies and updates a classifier. Its first training is the command's.
#include "classify/classifier.h"

#include "base/encoding.h"
#include "base/output_file.h"
#include "bindings.h"
#include "classify/predictor.h"
#include "classify/training.h"
#include "formats/pool.h"
#include "input.h"

namespace thresher::python {
namespace {

// Writes the number of each message's label, or all its probabilities, as doubles.
void answer(Predictor& predictor, Batch batch, bool probabilities, Bytes& out) {
  for (const Record& record : batch) {
    const Prediction prediction = predictor.predict(record.fields);
    if (probabilities) {
      out.append(bytes_of(prediction.probabilities));
    } else {
      put_fixed(out, static_cast<double>(prediction.label));
    }
  }
}

class Answerer final : public Mapper {
 public:
  Answerer(const Classifier& classifier, const DecisionOptions& decision, bool probabilities)
      : predictor_(classifier, decision), probabilities_(probabilities) {}

  void map(Batch batch, Task& task) override {
    answer(predictor_, batch, probabilities_, task.output(0));
  }

 private:
  Predictor predictor_;
  bool probabilities_;
};

template <class T>
nb::object or_none(const std::optional<T>& value) {
  return value ? nb::cast(*value) : nb::none();
}

// Thread-safe.
class OpenModel {
 public:
  OpenModel(nb::handle file, nb::handle name, nb::handle threshold)
      : classifier_(open(bytes_in(file), to_utf8(name))) {
    if (!threshold.is_none()) decision_.threshold = nb::cast<double>(threshold);
    predictors_.set_limit(1);
    predictors_.give(predictor(), 1);
  }

  nb::object labels() const {
    const Labels& labels = classifier_.labels();
    return make_list(labels.size(), [&](size_t index) { return to_str(labels[index].name); });
  }

  nb::dict options() const {
    const TrainOptions& options = classifier_.options();
    nb::dict given = describe_analysis(options.analysis);
    given["algorithm"] = to_str(name_of(kAlgorithms, options.algorithm));
    given["features"] = to_str(name_of(kFeatureSets, options.feature_set()));
    given["undisguise"] = options.undisguise;
    given["select"] = to_str(name_of(kSelections, options.selection));
    given["max_features"] = or_none(options.max_features);
    if (options.selection == Selection::kMultifactor) {
      const auto [tfidf, part_of_speech, length] = options.factors;
      given["factors"] = nb::make_tuple(tfidf, part_of_speech, length);
    }
    given["smoothing"] = or_none(options.smoothing);
    if (!options.is_bayes()) given["cost"] = options.cost;
    given["calibrate"] = or_none(options.calibrate);
    given["sample_size"] = options.sample_size;
    if (!options.positive.empty()) given["positive"] = to_str(options.positive);
    given["max_false_positive_rate"] = or_none(options.max_false_positive_rate);
    return given;
  }

  nb::object predict(nb::handle records, bool probabilities, nb::handle resources) {
    Input input(records, resources);
    ResultSink<double> answers;
    input.call().run([&] {
      if (!input.is_light()) {
        input.runner().map({.name = "labelling",
                            .make_mapper = maker<Answerer>(classifier_, decision_, probabilities),
                            .outputs = {&answers}});
        return;
      }
      std::unique_ptr<Predictor> kept = predictor();
      Bytes out;
      for_batches(input.source(), [&](Batch batch) { answer(*kept, batch, probabilities, out); });
      predictors_.give(std::move(kept), 1);
      answers.write(view(out));
    });
    return to_array(std::move(answers.values));
  }

  nb::object explain(nb::handle text, size_t most) {
    const std::string message = to_utf8(text);
    std::unique_ptr<Predictor> kept = predictor();
    std::span<const Evidence> evidence;
    {
      const WithoutGil released;
      evidence = kept->explain(message, kept->predict(message), most);
    }
    nb::object features = make_list(evidence.size(), [&](size_t index) {
      const Evidence& feature = evidence[index];
      return nb::make_tuple(to_str(feature.source.in(message.data())),
                            to_str(name_of(kFeatureKinds, feature.kind())), feature.weight);
    });
    predictors_.give(std::move(kept), 1);
    return features;
  }

 private:
  static Classifier open(std::string_view file, const std::string& name) {
    const WithoutGil released;
    return Classifier::from_bytes(file, name);
  }

  // Predictors learn the common words as they go, which is what makes one short message quick.
  std::unique_ptr<Predictor> predictor() {
    std::unique_ptr<Predictor> kept = predictors_.take();
    return kept ? std::move(kept) : std::make_unique<Predictor>(classifier_, decision_);
  }

  Classifier classifier_;
  DecisionOptions decision_;
  Pool<std::unique_ptr<Predictor>> predictors_;
};

nb::bytes update_model(nb::handle file, nb::handle records, nb::handle resources) {
  const std::string_view old = bytes_in(file);
  Input input(records, resources);
  ResultSink<char> updated;
  input.call().run([&] {
    const StoredModel model = StoredModel::read(old, "the model");
    update_classifier(input.runner(), model, Update::kAdd).write(updated);
  });
  return to_bytes({updated.values.data(), updated.values.size()});
}

void write_file(nb::handle path, nb::handle contents) {
  const std::string name(bytes_in(path));
  const std::string_view bytes = bytes_in(contents);
  const WithoutGil released;
  OutputFiles files;
  files.add(name, OutputFiles::Durability::kSynced).write(bytes);
  files.commit();
}

}  // namespace

void bind_classifier(nb::module_& module) {
  using nb::arg;
  nb::class_<OpenModel>(module, "OpenModel")
      .def(nb::init<nb::handle, nb::handle, nb::handle>(), arg(), arg(), arg().none())
      .def("labels", &OpenModel::labels)
      .def("options", &OpenModel::options)
      .def("predict", &OpenModel::predict)
      .def("explain", &OpenModel::explain);
  module.def("update_model", update_model);
  module.def("write_file", write_file);
}

}  // namespace thresher::python
