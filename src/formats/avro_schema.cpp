#include "formats/avro_schema.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/names.h"
#include "formats/faults.h"

namespace thresher {
namespace {

using Kind = AvroType::Kind;
using simdjson::dom::element;

// What the parsed JSON and the types take for each byte of a schema, at most.
constexpr size_t kMemoryPerByte = 32;

constexpr auto kKinds = std::to_array<Named<Kind>>({
    {"null", Kind::kNull},
    {"boolean", Kind::kBoolean},
    {"int", Kind::kLong},
    {"long", Kind::kLong},
    {"float", Kind::kFloat},
    {"double", Kind::kDouble},
    {"bytes", Kind::kBytes},
    {"string", Kind::kString},
    {"fixed", Kind::kFixed},
    {"enum", Kind::kEnum},
    {"array", Kind::kArray},
    {"map", Kind::kMap},
    {"record", Kind::kRecord},
    {"error", Kind::kRecord},
});

template <class T>
T value_or(simdjson::simdjson_result<element> json, T otherwise) {
  T value;
  return json.get(value) == simdjson::SUCCESS ? value : otherwise;
}

std::string_view text_at(element json, std::string_view key) {
  return value_or(json[key], std::string_view());
}

std::string full_name(std::string_view name, std::string_view space) {
  const bool is_full = space.empty() || name.find('.') != std::string_view::npos;
  return is_full ? std::string(name) : fmt::format("{}.{}", space, name);
}

class SchemaParser {
 public:
  explicit SchemaParser(std::vector<AvroType>& types) : types_(types) {}

  // `space` is the namespace of the nearest named type around it.
  uint32_t parse(element json, std::string_view space) {
    if (json.is_array()) {
      AvroType type{.kind = Kind::kUnion};
      for (const element branch : simdjson::dom::array(json)) {
        type.children.push_back(parse(branch, space));
      }
      return add(std::move(type));
    }
    if (json.is_object() && !json["type"].is_string()) return parse(json["type"], space);
    const std::string_view name = json.is_object() ? json["type"].value() : json;
    const auto* const kind = std::ranges::find(kKinds, name, &Named<Kind>::name);
    if (kind == kKinds.end() || (json.is_string() && kind->value > Kind::kString)) {
      return find(name, space);
    }
    return define(kind->value, json, space);
  }

 private:
  uint32_t add(AvroType type) {
    types_.push_back(std::move(type));
    return static_cast<uint32_t>(types_.size() - 1);
  }

  uint32_t find(std::string_view name, std::string_view space) const {
    auto found = named_.find(full_name(name, space));
    if (found == named_.end()) found = named_.find(std::string(name));
    if (found != named_.end()) return found->second;
    throw Malformed("the Avro schema uses the unknown type \"{}\"", excerpt(name));
  }

  uint32_t define(Kind kind, element json, std::string_view space) {
    // It has its position before its fields are read, since they may refer to it.
    const uint32_t position = add({});
    std::string name;
    if (kind == Kind::kRecord || kind == Kind::kEnum || kind == Kind::kFixed) {
      name = full_name(json["name"], value_or(json["namespace"], space));
      named_[name] = position;
      const size_t dot = name.rfind('.');
      space = std::string_view(name).substr(0, dot == std::string::npos ? 0 : dot);
    }
    AvroType type{.kind = kind, .takes_no_bytes = kind == Kind::kNull};
    if (kind == Kind::kArray) type.children = {parse(json["items"], space)};
    if (kind == Kind::kMap) type.children = {parse(json["values"], space)};
    if (kind == Kind::kRecord) read_fields(json, space, type);
    if (kind == Kind::kEnum) {
      for (const element symbol : simdjson::dom::array(json["symbols"])) {
        type.names.emplace_back(std::string_view(symbol));
      }
    }
    if (kind == Kind::kFixed) {
      type.size = json["size"];
      type.takes_no_bytes = type.size == 0;
    }
    if (kind == Kind::kFixed || kind == Kind::kBytes) read_logical_type(json, type);
    types_[position] = std::move(type);
    return position;
  }

  void read_fields(element json, std::string_view space, AvroType& record) {
    record.takes_no_bytes = true;
    for (const element field : simdjson::dom::array(json["fields"])) {
      record.names.emplace_back(std::string_view(field["name"]));
      record.children.push_back(parse(field["type"], space));
      record.takes_no_bytes &= types_[record.children.back()].takes_no_bytes;
    }
  }

  static void read_logical_type(element json, AvroType& type) {
    const std::string_view logical = text_at(json, "logicalType");
    if (logical == "uuid" && type.size == 16) type.logical = AvroType::Logical::kUuid;
    if (logical == "decimal") {
      type.logical = AvroType::Logical::kDecimal;
      type.scale = value_or(json["scale"], uint64_t{0});
    }
  }

  std::vector<AvroType>& types_;
  std::map<std::string, uint32_t> named_;
};

std::string uuid_text(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    if (text.size() == 8 || text.size() == 13 || text.size() == 18 || text.size() == 23)
      text += '-';
    text += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  }
  return text;
}

// `bytes` are a big-endian number in two's complement.
std::string decimal_text(std::string_view bytes, uint64_t scale) {
  constexpr uint64_t kMostDigits = 38;
  if (bytes.empty() || bytes.size() > sizeof(__uint128_t) || scale > kMostDigits) {
    throw DamagedData("a decimal of over {} digits cannot be read", kMostDigits);
  }
  const bool negative = (bytes.front() & 0x80) != 0;
  __uint128_t value = negative ? ~__uint128_t{0} : 0;
  for (const char byte : bytes) value = (value << 8) | static_cast<uint8_t>(byte);
  std::string text = fmt::format("{:0{}}", negative ? 0 - value : value, scale + 1);
  if (scale > 0) text.insert(text.size() - scale, 1, '.');
  return negative ? '-' + text : text;
}

}  // namespace

AvroSchema::AvroSchema(std::string_view json) : charge_(kMemoryPerByte * json.size()) {
  try {
    simdjson::dom::parser parser;
    root_ = SchemaParser(types_).parse(parser.parse(json.data(), json.size()), "");
  } catch (const simdjson::simdjson_error& fault) {
    if (fault.error() == simdjson::DEPTH_ERROR) throw Malformed(kTooDeep);
    throw Malformed("the Avro schema is not valid: {}", fault.what());
  }
}

std::string logical_text(const AvroType& type, std::string_view bytes) {
  return type.logical == AvroType::Logical::kUuid ? uuid_text(bytes)
                                                  : decimal_text(bytes, type.scale);
}

}  // namespace thresher
