#include "report/evaluation_page.h"

#include "classify/evaluation_output.h"
#include "report/page.h"

namespace thresher {
namespace {

// [messages, right, the sum of their probabilities]
void put_outcomes(JsonWriter& json, const Outcomes& outcomes) {
  json.begin_array().integer(outcomes.messages).integer(outcomes.right);
  json.real(static_cast<double>(outcomes.probability) / Outcomes::kUnit).end_array();
}

void put_curves(JsonWriter& json, const Evaluation& evaluation) {
  json.key("curves").begin_array();
  for (const auto& [label, curve] : evaluation.curves) {
    json.begin_object().key("label").text(label).key("bins").begin_array();
    for (const auto& [bin, outcomes] : curve) put_outcomes(json, outcomes);
    json.end_array().end_object();
  }
  json.end_array().key("calibration").begin_array();
  for (const Outcomes& outcomes : evaluation.calibration) put_outcomes(json, outcomes);
  json.end_array();
}

void put_features(JsonWriter& json, const Evaluation& evaluation) {
  json.key("features").begin_array();
  for (const auto& [label, strongest] : evaluation.features) {
    json.begin_object().key("label").text(label).key("bars").begin_array();
    for (const StrongFeature& feature : strongest) {
      json.begin_object().key("label").text(feature.text);
      json.key("value").real(feature.weight).end_object();
    }
    json.end_array().end_object();
  }
  json.end_array();
}

void put_mistakes(JsonWriter& json, const Evaluation& evaluation) {
  json.key("mistakes").begin_array();
  for (const Mistake& mistake : evaluation.mistakes) {
    json.begin_object().key("id").text(mistake.id).key("text").text(mistake.text);
    json.key("truth").text(mistake.truth).key("predicted").text(mistake.predicted);
    json.key("probability").real(mistake.probability).end_object();
  }
  json.end_array();
}

}  // namespace

void write_evaluation_page(Sink& out, const Evaluation& evaluation) {
  Bytes bytes;
  JsonWriter json(bytes);
  put_evaluation_members(json.begin_object(), evaluation);
  put_curves(json, evaluation);
  put_features(json, evaluation);
  put_mistakes(json, evaluation);
  json.end_object();
  write_page(out,
             {.title = "Classifier evaluation",
              .files = {"evaluation.css", "table.js", "charts.js", "evaluation.js"}},
             view(bytes));
}

}  // namespace thresher
