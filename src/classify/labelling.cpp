#include "classify/labelling.h"

#include "output/escape.h"
#include "output/row_sink.h"
#include "output/row_writer.h"

namespace thresher {
namespace {

// For people: `"win" +0.69, "cash" +0.41`.
void put_evidence_text(Bytes& out, std::span<const Evidence> evidence, std::string_view message) {
  for (const Evidence& feature : evidence) {
    const std::string text = feature.kind() == FeatureKind::kLength
                                 ? "length"
                                 : fmt::format("\"{}\"", feature.source.in(message.data()));
    out.append(fmt::format("{}{} {:+.2f}", out.empty() ? "" : ", ", text, feature.weight));
  }
}

class Labeller final : public Mapper {
 public:
  Labeller(const Classifier& classifier, const LabellingOptions& options, const RowLayout& layout)
      : labels_(classifier.labels()),
        explained_(options.explained),
        layout_(layout),
        predictor_(classifier, options.decision) {}

  void map(Batch batch, Task& task) override {
    RowWriter rows(layout_, task.output(0));
    uint64_t blind = 0;
    for (const Record& record : batch) {
      const Prediction prediction = predictor_.predict(record.fields);
      blind += static_cast<uint64_t>(prediction.blind && !record.skipped);
      rows.text(record.id);
      if (record.skipped) {
        rows.text("").real(0);
      } else {
        rows.text(labels_[prediction.label].name).real(prediction.probability());
      }
      if (explained_ != 0) explain(record, prediction, rows);
      task.offer_output();
    }
    task.counters().add(counter::kBlind, blind);
    predictor_.report(task.counters());
  }

 private:
  void explain(const Record& record, const Prediction& prediction, RowWriter& rows) {
    const std::span<const Evidence> evidence =
        predictor_.explain(record.fields, prediction, explained_);
    const MemoryCharge charge(record.text_size());
    const std::string message = joined(record.fields);
    cell_.clear();
    if (is_json(layout_.format)) {
      put_evidence_json(cell_, evidence, message);
      rows.encoded(view(cell_));
    } else {
      put_evidence_text(cell_, evidence, message);
      rows.text(view(cell_));
    }
  }

  const Labels& labels_;
  uint32_t explained_;
  const RowLayout& layout_;
  Predictor predictor_;
  Bytes cell_;
};

}  // namespace

void put_evidence_json(Bytes& out, std::span<const Evidence> evidence, std::string_view message) {
  out.push_back('[');
  for (const Evidence& feature : evidence) {
    out.append(std::string_view(&feature == evidence.data() ? R"({"text":)" : R"(,{"text":)"));
    put_json_string(out, feature.source.in(message.data()));
    out.append(fmt::format(R"(,"kind":"{}","weight":{},"start":{},"end":{}}})",
                           name_of(kFeatureKinds, feature.kind()), feature.weight,
                           feature.source.begin, feature.source.end));
  }
  out.push_back(']');
}

void label_messages(Runner& runner, const Classifier& classifier, const LabellingOptions& options,
                    RowFormat format, Sink& out, bool live) {
  classifier.header().threshold(options.decision);  // Throws before anything is written.
  RowLayout layout{format, {{"id"}, {"label"}, {"probability", ColumnType::kReal}}};
  if (options.explained != 0) layout.columns.push_back({"features"});
  const std::unique_ptr<RowSink> rows = make_row_sink(layout, out, live);
  runner.map({.name = "labelling",
              .make_mapper = maker<Labeller>(classifier, options, layout),
              .outputs = {rows.get()}});
  rows->finish();
}

}  // namespace thresher
