#include "catalog/listing.h"

#include <string>
#include <vector>

#include "base/units.h"
#include "output/escape.h"
#include "output/json_writer.h"
#include "output/row_sink.h"
#include "output/row_writer.h"

namespace thresher {
namespace {

using namespace std::string_view_literals;

std::string joined_labels(const Topic& topic) {
  std::string text;
  for (const std::string& label : topic.labels) (text += text.empty() ? "" : ", ") += label;
  return text;
}

// A form in which topics enclose their subtopics and documents.
struct Nesting {
  void (*open)(const Topic& topic, bool first, Bytes& out);
  void (*document)(const Topic& topic, const Card& card, bool first, Bytes& out);
  void (*close)(const Topic& topic, uint64_t unlisted, Bytes& out);
};

// Documents are written on several threads, so each takes along the brackets that touch it.
void write_nested(const Catalog& catalog, const Nesting& nesting, uint64_t documents, Sink& out) {
  const std::vector<Topic>& topics = catalog.topics();
  if (topics[0].size == 0) {
    Bytes empty;
    nesting.open(topics[0], true, empty);
    nesting.close(topics[0], 0, empty);
    out.write(view(empty));
  }
  const auto format = [&](size_t leaf, uint64_t rank, const Card& card, Bytes& bytes) {
    const Topic& topic = topics[leaf];
    if (rank == 0) {
      size_t first = leaf;
      while (first > 0 && !topics[first - 1].leaf) --first;
      for (size_t index = first; index <= leaf; ++index) {
        nesting.open(topics[index], index == 0 || index > first, bytes);
      }
    }
    if (rank < documents) nesting.document(topic, card, rank == 0, bytes);
    if (rank + 1 < topic.size) return;
    nesting.close(topic, topic.size - std::min(topic.size, documents), bytes);
    const uint32_t next_depth = leaf + 1 < topics.size() ? topics[leaf + 1].depth : 0;
    for (uint32_t depth = topic.depth; depth > next_depth; --depth) {
      nesting.close({.depth = depth - 1}, 0, bytes);
    }
  };
  catalog.write_documents(format, out);
}

void indent(size_t depth, Bytes& out) { out.resize(out.size() + (2 * depth), ' '); }

void open_text(const Topic& topic, bool /*first*/, Bytes& out) {
  const std::string labels = joined_labels(topic);
  if (topic.depth == 0) {
    put_display_text(out,
                     format_count(topic.size, "document") + (labels.empty() ? "" : ": ") + labels);
  } else {
    indent(topic.depth - 1, out);
    put_display_text(out, fmt::format("{}  {}  ({})", topic.id, labels.empty() ? "[other]" : labels,
                                      topic.size));
  }
  out.push_back('\n');
}

void document_text(const Topic& topic, const Card& card, bool /*first*/, Bytes& out) {
  indent(topic.depth, out);
  out.append("- "sv);
  put_display_text(out, card.id);
  if (!card.title.empty()) out.append("  "sv);
  put_display_text(out, card.title);
  out.push_back('\n');
}

void close_text(const Topic& topic, uint64_t unlisted, Bytes& out) {
  if (unlisted == 0 || unlisted == topic.size) return;
  indent(topic.depth, out);
  out.append(fmt::format("  and {} more\n", unlisted));
}

void open_json(const Topic& topic, bool first, Bytes& out) {
  if (topic.depth != 0) out.append(first ? "\n"sv : ",\n"sv);
  JsonWriter json(out);
  json.begin_object();
  if (topic.depth == 0) {
    json.key("format").text(kCatalogJsonFormat).key("version").integer(kCatalogJsonVersion);
  }
  json.key("id").text(topic.id).key("size").integer(topic.size).key("labels").begin_array();
  for (const std::string& label : topic.labels) json.text(label);
  json.end_array();
  json.key(topic.leaf ? "topics" : "documents").begin_array().end_array();
  json.key(topic.leaf ? "documents" : "topics").begin_array();
}

void document_json(const Topic& /*topic*/, const Card& card, bool first, Bytes& out) {
  out.append(first ? "\n"sv : ",\n"sv);
  JsonWriter json(out);
  json.begin_object().key("id").text(card.id).key("title").text(card.title);
  if (!card.url.empty()) json.key("url").text(card.url);
  json.end_object();
}

void close_json(const Topic& topic, uint64_t /*unlisted*/, Bytes& out) {
  out.append(topic.depth == 0 ? "]}\n"sv : "]}"sv);
}

}  // namespace

void write_catalog_text(const Catalog& catalog, uint64_t documents, Sink& out) {
  write_nested(catalog, {open_text, document_text, close_text}, documents, out);
}

void write_catalog_json(const Catalog& catalog, uint64_t documents, Sink& out) {
  write_nested(catalog, {open_json, document_json, close_json}, documents, out);
}

void write_catalog_rows(const Catalog& catalog, uint64_t documents, RowFormat format, Sink& out) {
  const RowLayout layout{format, {{"id"}, {"topic"}, {"labels"}}};
  const std::unique_ptr<RowSink> rows = make_row_sink(layout, out);
  const auto format_row = [&](size_t leaf, uint64_t rank, const Card& card, Bytes& bytes) {
    const Topic& topic = catalog.topics()[leaf];
    if (rank >= documents) return;
    RowWriter(layout, bytes).text(card.id).text(topic.id).text(joined_labels(topic));
  };
  catalog.write_documents(format_row, *rows);
  rows->finish();
}

}  // namespace thresher
