#include "classify/evaluation_output.h"

#include "base/units.h"
#include "output/row_sink.h"
#include "output/row_writer.h"

namespace thresher {
namespace {

// With more labels, the confusion matrix is only in JSON, and without its zeros.
constexpr size_t kLargestMatrix = 100;

uint64_t confused(const Evaluation& evaluation, const LabelScore& truth, const LabelScore& given) {
  const auto cell = evaluation.confusion.find({truth.name, given.name});
  return cell == evaluation.confusion.end() ? 0 : cell->second;
}

void put_confusion(JsonWriter& json, const Evaluation& evaluation,
                   const std::vector<LabelScore>& scores) {
  json.begin_object();
  auto cell = evaluation.confusion.begin();
  for (const LabelScore& truth : scores) {
    json.key(truth.name).begin_object();
    if (scores.size() <= kLargestMatrix) {
      for (const LabelScore& given : scores) {
        json.key(given.name).integer(confused(evaluation, truth, given));
      }
    } else {
      for (; cell != evaluation.confusion.end() && cell->first.first == truth.name; ++cell) {
        json.key(cell->first.second).integer(cell->second);
      }
    }
    json.end_object();
  }
  json.end_object();
}

void write_rows(const Evaluation& evaluation, RowFormat format, Sink& out) {
  const std::vector<LabelScore> scores = evaluation.scores();
  RowLayout layout{format,
                   {{"label"},
                    {"precision", ColumnType::kReal},
                    {"recall", ColumnType::kReal},
                    {"f1", ColumnType::kReal},
                    {"messages", ColumnType::kInteger}}};
  // Not every label would do as the name of an Avro field.
  const bool matrix = scores.size() <= kLargestMatrix && format != RowFormat::kAvro;
  const auto columns = std::span(scores).first(matrix ? scores.size() : 0);
  std::vector<std::string> names;
  for (const LabelScore& given : columns) names.push_back("as " + given.name);
  for (const std::string& name : names) layout.columns.push_back({name, ColumnType::kInteger});

  Bytes bytes;
  RowWriter rows(layout, bytes);
  for (const LabelScore& score : scores) {
    rows.text(score.name).real(score.precision()).real(score.recall()).real(score.f1());
    rows.integer(score.messages);
    for (const LabelScore& given : columns) rows.integer(confused(evaluation, score, given));
  }
  const std::unique_ptr<RowSink> sink = make_row_sink(layout, out);
  sink->write(view(bytes));
  sink->finish();
}

}  // namespace

void put_evaluation_members(JsonWriter& json, const Evaluation& evaluation) {
  const std::vector<LabelScore> scores = evaluation.scores();
  json.key("messages").integer(evaluation.messages());
  json.key("accuracy").real(evaluation.accuracy());
  json.key("macro_f1").real(evaluation.macro_f1());
  if (!evaluation.positive.empty()) json.key("positive").text(evaluation.positive);
  if (evaluation.folds != 0) json.key("folds").integer(evaluation.folds);
  json.key("labels").begin_array();
  for (const LabelScore& score : scores) {
    json.begin_object().key("label").text(score.name);
    json.key("precision").real(score.precision()).key("recall").real(score.recall());
    json.key("f1").real(score.f1()).key("messages").integer(score.messages);
    json.key("known").boolean(score.known).end_object();
  }
  json.end_array();
  put_confusion(json.key("confusion"), evaluation, scores);
}

void write_evaluation(const Evaluation& evaluation, RowFormat format, Sink& out) {
  if (!is_json(format)) {
    write_rows(evaluation, format, out);
    if (format == RowFormat::kTable) out.write('\n' + overview(evaluation) + '\n');
    return;
  }
  Bytes bytes;
  JsonWriter json(bytes);
  put_evaluation_members(json.begin_object(), evaluation);
  json.key("seconds").real(evaluation.seconds);
  json.key("messages_per_second").real(evaluation.messages_per_second()).end_object();
  bytes.push_back('\n');
  out.write(view(bytes));
}

std::string overview(const Evaluation& evaluation) {
  return fmt::format("Accuracy {:.4f}, macro F1 {:.4f}; {} messages a second",
                     evaluation.accuracy(), evaluation.macro_f1(),
                     format_count(static_cast<uint64_t>(evaluation.messages_per_second())));
}

}  // namespace thresher
