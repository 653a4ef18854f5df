#include "input/json_record.h"

#include <simdjson.h>

#include <algorithm>

#include "formats/ascii.h"
#include "formats/byte_scan.h"
#include "input/decode_space.h"

namespace thresher {
namespace {

namespace json = simdjson::ondemand;
using Field = FieldFinder::Field;

static_assert(StreamReader::kPadding >= simdjson::SIMDJSON_PADDING);

// Records up to this size share one allocation of the parser.
constexpr size_t kUsualCapacity = 64 * kKiB;

[[noreturn, gnu::cold]] void throw_invalid(simdjson::error_code code) {
  std::string_view cause = "a comma, colon, quote or bracket is missing or out of place";
  if (code == simdjson::UNCLOSED_STRING) cause = "a string is not closed";
  if (code == simdjson::UNESCAPED_CHARS) cause = "a string holds a bare tab, line end or control";
  if (code == simdjson::STRING_ERROR) cause = "a \\ escape is wrong";
  if (code == simdjson::EMPTY) cause = "a value is missing";
  throw BadRecord("not valid JSON: {}", cause);
}

template <class T>
[[gnu::always_inline]] inline T checked(simdjson::simdjson_result<T> result) {
  T value;
  // NOLINTNEXTLINE(performance-move-const-arg): get() can be called only on an rvalue.
  if (const simdjson::error_code code = std::move(result).get(value)) throw_invalid(code);
  return value;
}

// Numbers are kept as they are written, so that long ids and "1.10" survive.
void walk_atom(std::string_view token, FieldFinder& finder, const Field* field) {
  // Python writes NaN for a missing value, and Infinity.
  const bool is_null = token == "null" || token == "NaN";
  const bool is_number = !token.empty() && token.back() >= '0' && token.back() <= '9' &&
                         token.find_first_not_of("0123456789+-.eE") == std::string_view::npos;
  if (!is_null && !is_number && token != "true" && token != "false" && token != "Infinity" &&
      token != "-Infinity") {
    throw BadRecord("not valid JSON: \"{}\" is not a value", excerpt(token));
  }
  if (field == nullptr) return;
  if (is_null) {
    finder.put_nothing(*field);
    return;
  }
  finder.put(*field, token);
}

// `token` has its quotes, and may have white space after them.
void put_string(std::string_view token, FieldFinder& finder, const Field& field) {
  finder.put(field, token.substr(1, token.rfind('"') - 1), true);
}

[[gnu::always_inline]] inline std::string_view key_of(json::field& member) {
  const char* const start = member.key().raw();
  const char* end = start;
  while (*end != '"' && *end != '\\') ++end;
  return *end == '"' ? std::string_view(start, end) : checked(member.unescaped_key());
}

void walk(json::value value, FieldFinder& finder, Field* field, int depth);

[[gnu::always_inline]] inline void walk_object(json::object object, FieldFinder& finder,
                                               Field* field, int depth) {
  if (depth > kMaxNesting) throw BadRecord(kTooDeep);
  size_t position = 0;
  for (auto entry : object) {
    json::field member = checked(entry);
    Field* const child = finder.child(field, position++, key_of(member));
    walk(member.value(), finder, child, depth + 1);
  }
}

void walk_array(json::array array, FieldFinder& finder, Field* field, int depth) {
  if (depth > kMaxNesting) throw BadRecord(kTooDeep);
  bool empty = true;
  const size_t list = finder.begin_list();
  for (auto element : array) {
    walk(checked(element), finder, field, depth + 1);
    empty = false;
  }
  finder.end_list(list);
  if (empty && field != nullptr) finder.put_nothing(*field);
}

// Goes through what is not wanted too, because the parser checks only what it is asked for.
void walk(json::value value, FieldFinder& finder, Field* field, int depth) {
  const std::string_view token = value.raw_json_token();
  if (token.starts_with('"')) {
    if (field != nullptr) put_string(token, finder, *field);
    checked(value.get_raw_json_string());
  } else if (token.starts_with('{')) {
    if (field != nullptr && field->is_root()) {
      throw BadRecord("the record is an array of objects; if each is one, see --input-format json");
    }
    walk_object(checked(value.get_object()), finder, field, depth);
  } else if (token.starts_with('[')) {
    walk_array(checked(value.get_array()), finder, field, depth);
  } else if (token.starts_with(',')) {
    // If a list is not closed, the parser takes the byte after the record for a token. Should that
    // be a comma, this is it again, with a length that is nonsense.
    throw_invalid(simdjson::TAPE_ERROR);
  } else {
    walk_atom(trimmed(token), finder, field);
  }
}

// `text` is trimmed.
void parse(json::parser& parser, std::string_view text, const InputOptions& options,
           FieldFinder& finder, Field& root) {
  json::document document;
  const simdjson::error_code code =
      parser.iterate(text, text.size() + StreamReader::kPadding).get(document);
  if (code != simdjson::SUCCESS) [[unlikely]] {
    const size_t valid = utf8_prefix_size(text);
    if (valid < text.size()) throw BadRecord(encoding_fault(options, text[valid]));
    throw_invalid(code);
  }
  if (text.starts_with('{')) {
    walk_object(checked(document.get_object()), finder, &root, 1);
  } else if (text.starts_with('[')) {
    walk_array(checked(document.get_array()), finder, &root, 1);
  } else if (text.starts_with('"')) {
    checked(document.get_raw_json_string());
    put_string(text, finder, root);
  } else if (text == "null") {
    finder.put_nothing(root);
    return;
  } else {
    throw BadRecord("not a JSON object: \"{}\"", excerpt(text));
  }
  if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) {
    throw BadRecord("not valid JSON: more follows the record");
  }
}

}  // namespace

struct JsonRecordParser::State {
  json::parser parser;
};

JsonRecordParser::JsonRecordParser() = default;
JsonRecordParser::~JsonRecordParser() = default;

void JsonRecordParser::make_room(std::string_view json) {
  // The parser may copy keys, and notes each token in four bytes. It reserves for a token in
  // every byte, but only what it touches is resident, and each token of a valid record but the
  // first is or follows one of these marks.
  size_t tokens = kUsualCapacity;
  if (json.size() > kUsualCapacity) {
    for (const char mark : std::string_view("{}[],:")) tokens += 2 * count_byte(json, mark);
  }
  const size_t capacity = std::max(json.size(), kUsualCapacity);
  state_.reset();
  charge_.resize(capacity + (4 * std::min(tokens, capacity)));
  state_ = std::make_unique<State>();
  if (state_->parser.allocate(capacity) != simdjson::SUCCESS) throw std::bad_alloc();
}

void JsonRecordParser::add(std::string_view json, const InputFile& file, uint64_t number,
                           DecodeSpace& space) {
  if (!state_ || json.size() > kUsualCapacity) make_room(json);
  space.fields.add(space.batch, file, number, [&](FieldFinder& finder, Field& root) {
    if (file.format == InputFormat::kJsonLines && (json.ends_with('[') || json.ends_with('{'))) {
      throw BadRecord(
          "the line is not a whole record; for an array or indented JSON, use --input-format json");
    }
    parse(state_->parser, json, space.options, finder, root);
  });
}

}  // namespace thresher
