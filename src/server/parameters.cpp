#include "server/parameters.h"

#include <simdjson.h>

#include <algorithm>

#include "base/parse_number.h"
#include "base/take_until.h"
#include "base/units.h"
#include "formats/ascii.h"
#include "formats/faults.h"
#include "formats/json_string.h"
#include "formats/text_encoding.h"

namespace thresher {
namespace {

using simdjson::ondemand::json_type;

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> message, Values&&... values) {
  throw HttpError(HttpStatus::kBadRequest, fmt::format(message, std::forward<Values>(values)...));
}

std::string form_decoded(std::string_view encoded) {
  std::string text;
  text.reserve(encoded.size());
  for (size_t place = 0; place < encoded.size(); ++place) {
    auto byte = static_cast<uint8_t>(encoded[place] == '+' ? ' ' : encoded[place]);
    if (byte == '%') {
      const std::string_view digits = encoded.substr(place + 1, 2);
      if (digits.size() != 2 || !parse_number(digits, byte, 16)) {
        refuse("'%{}' is no escape; write a per cent sign as %25", excerpt(digits));
      }
      place += 2;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

// simdjson itself would refuse half a surrogate pair, in which a message that was cut off may end.
std::string string_of(simdjson::ondemand::value value) {
  const std::string_view token = trimmed(value.raw_json_token());
  Bytes text;
  append_unescaped(token.substr(1, token.size() - 2), text);
  return std::string(view(text));
}

void require_utf8(std::string_view name, std::string_view text) {
  if (!is_utf8(text)) refuse("'{}' is not UTF-8; convert it", name);
}

}  // namespace

void RequestParameters::Given::add(std::string value) {
  if (values.size() == kLongestList) {
    throw HttpError(HttpStatus::kContentTooLarge,
                    fmt::format("'{}' is over the limit of {}; send fewer at a time", name,
                                format_count(kLongestList, "value")));
  }
  values.push_back(std::move(value));
}

std::string_view RequestParameters::Given::only() const {
  if (is_array || values.size() != 1) refuse("'{}' takes one value", name);
  return values[0];
}

RequestParameters::RequestParameters(const HttpRequest& request, std::string_view names)
    : names_(names) {
  read_form(request.query);
  std::string_view body = request.body;
  if (body.starts_with("\uFEFF")) body.remove_prefix(3);
  // curl calls whatever it is given a form.
  if (trimmed(body).starts_with('{')) {
    read_json(trimmed(body));
  } else if (request.content_type.starts_with("application/x-www-form-urlencoded")) {
    read_form(body);
  } else if (!body.empty()) {
    refuse("the body must be a JSON object, or a form");
  }
}

void RequestParameters::read_form(std::string_view form) {
  while (!form.empty()) {
    std::string_view pair = take_until(form, '&');
    if (pair.empty()) continue;
    Given& given = entry(form_decoded(take_until(pair, '=')));
    given.add(form_decoded(pair));
  }
}

void RequestParameters::read_json(std::string_view json) {
  constexpr size_t kPadding = std::max<size_t>(simdjson::SIMDJSON_PADDING, 64);
  Bytes padded;
  padded.reserve(json.size() + kPadding);
  padded.append(json);
  padded.resize(json.size() + kPadding, ' ');
  thread_local simdjson::ondemand::parser kept;
  simdjson::ondemand::parser large;  // So that no thread keeps its memory.
  try {
    simdjson::ondemand::document document =
        (json.size() < 64 * kKiB ? kept : large).iterate(padded.data(), json.size(), padded.size());
    for (simdjson::ondemand::field field : document.get_object()) {
      Given& given = entry(field.unescaped_key());
      simdjson::ondemand::value value = field.value();
      const json_type type = value.type();
      if (type == json_type::string) {
        given.add(string_of(value));
      } else if (type == json_type::array) {
        given.is_array = true;
        for (simdjson::ondemand::value element : value.get_array()) {
          if (element.type() != json_type::string) refuse("'{}' may hold only strings", given.name);
          given.add(string_of(element));
        }
      } else if (type == json_type::object) {
        refuse("'{}' cannot be an object", given.name);
      } else if (const std::string_view token = trimmed(value.raw_json_token()); token != "null") {
        given.is_literal = true;
        given.add(std::string(token));
      }
    }
    if (document.current_location().error() == simdjson::SUCCESS) {
      refuse("the body goes on after its JSON object; send one, with a list for a batch");
    }
  } catch (const simdjson::simdjson_error& fault) {
    refuse("the body is not JSON: {}", fault.what());
  } catch (const BadRecord& fault) {
    refuse("the body is not JSON: {}", fault.what());
  }
}

RequestParameters::Given& RequestParameters::entry(std::string_view name) {
  if (const auto found = std::ranges::find(given_, name, &Given::name); found != given_.end()) {
    return *found;
  }
  for (std::string_view rest = names_; !rest.empty();) {
    if (const std::string_view known = take_until(rest, ' '); known == name) {
      return given_.emplace_back(Given{known});
    }
  }
  refuse("there is no parameter '{}' here; there are: {}", excerpt(name),
         names_.empty() ? "none" : names_);
}

const RequestParameters::Given* RequestParameters::find(std::string_view name) const {
  const auto found = std::ranges::find(given_, name, &Given::name);
  return found != given_.end() && (found->is_array || !found->values.empty()) ? &*found : nullptr;
}

const RequestParameters::Given& RequestParameters::required(std::string_view name) const {
  const Given* const given = find(name);
  if (given == nullptr) refuse("'{}' is required", name);
  if (given->is_literal) refuse("'{}' must be text", name);
  return *given;
}

bool RequestParameters::has_first_of(std::string_view first, std::string_view second) const {
  if (has(first) == has(second)) refuse("give either '{}' or '{}'", first, second);
  return has(first);
}

std::string_view RequestParameters::bytes(std::string_view name) const {
  return required(name).only();
}

std::string_view RequestParameters::text(std::string_view name) const {
  const std::string_view value = bytes(name);
  require_utf8(name, value);
  return value;
}

std::span<const std::string> RequestParameters::texts(std::string_view name) const {
  const std::vector<std::string>& values = required(name).values;
  for (const std::string& value : values) require_utf8(name, value);
  return values;
}

uint32_t RequestParameters::count(std::string_view name, uint32_t usual, uint32_t most) const {
  const Given* const given = find(name);
  if (given == nullptr) return usual;
  const std::string_view typed = given->only();
  uint32_t value = 0;
  if (!parse_number(typed, value) || value > most) {
    refuse("'{}' must be a whole number from 0 to {}, not '{}'", name, most, excerpt(typed));
  }
  return value;
}

bool RequestParameters::flag(std::string_view name, bool usual) const {
  const Given* const given = find(name);
  if (given == nullptr) return usual;
  const std::string typed = to_lower(given->only());
  if (typed == "true" || typed == "1" || typed == "on") return true;
  if (typed == "false" || typed == "0" || typed == "off") return false;
  refuse("'{}' must be true or false, not '{}'", name, excerpt(typed));
}

std::string RequestParameters::identity() const {
  std::string all;
  for (const Given& given : given_) {
    (all += given.name) += given.is_array ? '[' : given.is_literal ? '#' : '=';
    for (const std::string& value : given.values)
      ((all += std::to_string(value.size())) += ':') += value;
  }
  return all;
}

}  // namespace thresher
