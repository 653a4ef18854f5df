#include "output/row_sink.h"

#include <string>
#include <utility>

#include "base/encoding.h"
#include "formats/avro_writer.h"
#include "formats/sequence_file_writer.h"
#include "output/row_writer.h"
#include "output/table_sink.h"

namespace thresher {
namespace {

// Holds its opening back until there is a row, so that a job that fails early prints nothing.
class TextSink final : public RowSink {
 public:
  TextSink(const RowLayout& layout, Sink& out)
      : out_(out), array_(layout.format == RowFormat::kJson) {
    if (array_) {
      opening_.push_back('[');
    } else if (layout.header && layout.format != RowFormat::kJsonLines) {
      RowWriter header(layout, opening_);
      for (const Column& column : layout.columns) header.text(column.name);
    }
  }

  void write(std::string_view rows) override {
    if (rows.empty()) return;
    if (open() && array_) rows.remove_prefix(1);
    out_.write(rows);
  }

  void finish() override {
    open();
    if (array_) out_.write("\n]\n");
  }

 private:
  bool open() {
    if (std::exchange(opened_, true)) return false;
    out_.write(view(opening_));
    return true;
  }

  Sink& out_;
  bool array_;
  Bytes opening_;
  bool opened_ = false;
};

std::string avro_schema(const RowLayout& layout) {
  constexpr std::array<std::string_view, 4> kTypes = {R"("string")", R"("long")", R"("double")",
                                                      R"({"type":"array","items":"long"})"};
  std::string fields;
  for (const Column& column : layout.columns) {
    fields += fmt::format(R"({}{{"name":"{}","type":{}}})", fields.empty() ? "" : ",", column.name,
                          kTypes[static_cast<size_t>(column.type)]);
  }
  return fmt::format(R"({{"type":"record","name":"Row","namespace":"thresher","fields":[{}]}})",
                     fields);
}

template <class Visit>
void for_sized_rows(std::string_view rows, Visit visit) {
  for (ByteReader reader(rows); !reader.empty();) visit(reader.bytes(reader.fixed<uint32_t>()));
}

class AvroSink final : public RowSink {
 public:
  AvroSink(const RowLayout& layout, Sink& out) : writer_(out, avro_schema(layout)) {}
  void write(std::string_view rows) override {
    for_sized_rows(rows, [this](std::string_view row) { writer_.add(row); });
  }
  void finish() override { writer_.finish(); }

 private:
  AvroWriter writer_;
};

class SequenceFileSink final : public RowSink {
 public:
  explicit SequenceFileSink(Sink& out) : writer_(out) {}
  void write(std::string_view rows) override {
    for_sized_rows(rows, [this](std::string_view row) {
      ByteReader reader(row);
      const std::string_view key = reader.string();
      writer_.add(key, reader.rest());
    });
  }
  void finish() override { writer_.finish(); }

 private:
  SequenceFileWriter writer_;
};

}  // namespace

std::unique_ptr<RowSink> make_row_sink(const RowLayout& layout, Sink& out, bool live) {
  switch (layout.format) {
    case RowFormat::kTable:
      return make_table_sink(layout, out, live ? 0 : 1000);
    case RowFormat::kAvro:
      return std::make_unique<AvroSink>(layout, out);
    case RowFormat::kSequenceFile:
      return std::make_unique<SequenceFileSink>(out);
    default:
      return std::make_unique<TextSink>(layout, out);
  }
}

}  // namespace thresher
