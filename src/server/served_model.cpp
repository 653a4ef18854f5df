#include "server/served_model.h"

#include "base/units.h"
#include "classify/labelling.h"

namespace thresher {
namespace {

constexpr uint32_t kMostExplained = 100;
// Explanations, for a model with thousands of labels, could make a batch's answer any size.
constexpr size_t kLargestAnswer = 64 * kMiB;

void require_room(const ApiCall& call) {
  if (call.out.size() > kLargestAnswer) {
    throw HttpError(HttpStatus::kContentTooLarge,
                    "the answer would be too large; send fewer messages at a time");
  }
  if (ServerClock::now() > call.deadline) {
    throw HttpError(HttpStatus::kUnavailable,
                    "the batch took too long; send fewer messages at a time");
  }
}

}  // namespace

ServedModel::ServedModel(const std::string& path, const DecisionOptions& decision)
    : classifier_(Classifier::open(path)), decision_(decision) {
  classifier_.header().threshold(decision);
}

std::string ServedModel::summary() const {
  return fmt::format("{}, {}", format_count(classifier_.labels().size(), "label"),
                     format_count(classifier_.features().size(), "feature"));
}

void ServedModel::describe(JsonWriter& json) const {
  json.key("algorithm").text(name_of(kAlgorithms, classifier_.options().algorithm));
  json.key("features").integer(classifier_.features().size()).key("labels").begin_array();
  for (const Label& label : classifier_.labels()) {
    json.begin_object().key("name").text(label.name);
    json.key("messages").integer(label.messages).end_object();
  }
  json.end_array();
  if (classifier_.header().positive()) {
    json.key("positive").text(classifier_.header().positive_name());
  }
}

void ServedModel::classify(ApiCall& call) const {
  const uint32_t explained = call.parameters.count("explain", 0, kMostExplained);
  const bool is_single = call.parameters.has_first_of("text", "texts");
  JsonWriter json(call.out);
  const auto work = [&](Predictor& predictor) {
    if (is_single) {
      const std::string_view message = call.parameters.text("text");
      put_verdict(json, predictor, message, explained);
      return message.size();
    }
    size_t longest = 0;
    json.begin_object().key("results").begin_array();
    for (const std::string& message : call.parameters.texts("texts")) {
      require_room(call);
      put_verdict(json, predictor, message, explained);
      longest = std::max(longest, message.size());
    }
    json.end_array().end_object();
    return longest;
  };
  predictors_.use(work, classifier_, decision_);
}

void ServedModel::put_verdict(JsonWriter& json, Predictor& predictor, std::string_view message,
                              uint32_t explained) const {
  const Labels& labels = classifier_.labels();
  const Prediction prediction = predictor.predict(message);
  json.begin_object().key("label").text(labels[prediction.label].name);
  json.key("probability").real(prediction.probability()).key("blind").boolean(prediction.blind);
  if (explained != 0) {
    json.key("probabilities").begin_object();
    for (size_t label = 0; label < labels.size(); ++label) {
      json.key(labels[label].name).real(prediction.probabilities[label]);
    }
    Bytes features;
    put_evidence_json(features, predictor.explain(message, prediction, explained), message);
    json.end_object().key("features").encoded(view(features));
  }
  json.end_object();
}

}  // namespace thresher
