#include "live/order_parser.h"

#include "formats/ascii.h"
#include "input/decode_space.h"

namespace thresher {
namespace {

constexpr size_t kLargestOrder = 16 * kMiB;

InputOptions for_queue(InputOptions input) {
  input.paths.clear();
  input.skip_errors = true;
  return input;
}

}  // namespace

void add_order(const Record& record, const BasketOptions& options, BasketBuilder& builder) {
  const RecordKind kind = kind_of(record, options);
  if (kind == RecordKind::kNothing) return;
  if (kind != RecordKind::kBasket && !record.fields.empty() && options.separator.empty()) {
    throw BadRecord("the items are not a list, and an order must come whole");
  }
  if (record.format == InputFormat::kLines && record.fields[0].starts_with("{\"")) {
    throw BadRecord("the line is JSON, unlike the first; give --input-format jsonl");
  }
  Record order = record;
  if (order.id_is_place) order.id = {};
  builder.add(order);
}

struct OrderParser::State {
  State(InputOptions input, BasketOptions basket_options)
      : options(std::move(basket_options)),
        context(for_queue(std::move(input)), {}),
        space(context) {}

  BasketOptions options;
  ReadContext context;
  DecodeSpace space;
  const InputFile file{.path = "order", .format = InputFormat::kJson};
  Bytes padded;
  std::vector<std::string> faults;
};

OrderParser::OrderParser(InputOptions input, BasketOptions options)
    : state_(std::make_unique<State>(std::move(input), std::move(options))) {}

OrderParser::~OrderParser() = default;

void OrderParser::add(std::string_view json, BasketBuilder& builder) {
  auto& [options, context, space, file, padded, faults] = *state_;
  if (json.size() > kLargestOrder) throw BadRecord("the order is over the limit of 16 MiB");
  if (json.starts_with(kUtf8Mark.bytes)) json.remove_prefix(kUtf8Mark.bytes.size());
  json = trimmed(json);
  if (!json.starts_with('{') && !json.starts_with('[')) throw BadRecord("not a JSON object");
  padded.clear();
  padded.reserve(json.size() + StreamReader::kPadding);
  padded.append(json);
  faults.clear();
  space.batch.start(kLargestOrder, faults);
  space.json.add(view(padded), file, 1, space);
  if (!faults.empty()) throw BadRecord(faults[0].substr(file.place(1).size() + 2));
  const size_t before = builder.size();
  add_order(space.batch.finish()[0], options, builder);
  if (builder.size() == before) throw BadRecord("the order has no list of items");
}

}  // namespace thresher
