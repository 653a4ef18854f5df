#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/http.h"

namespace thresher {

// What a request asks for: in its query, and in a body that is a JSON object or a form. Every
// method throws an HttpError that names the parameter at fault.
class RequestParameters {
 public:
  static constexpr size_t kLongestList = 10'000;

  // `names` are those that may be given, with a space between each two.
  RequestParameters(const HttpRequest& request, std::string_view names);

  bool has(std::string_view name) const { return find(name) != nullptr; }
  // Throws unless just one of the two is given, and says whether that is the first.
  bool has_first_of(std::string_view first, std::string_view second) const;

  // These three are required. Only bytes() takes what is not UTF-8.
  std::string_view bytes(std::string_view name) const;
  std::string_view text(std::string_view name) const;
  // In a query or a form, the name is repeated.
  std::span<const std::string> texts(std::string_view name) const;

  uint32_t count(std::string_view name, uint32_t usual, uint32_t most) const;
  bool flag(std::string_view name, bool usual = false) const;

  // Two requests with the same one ask for the same.
  std::string identity() const;

 private:
  struct Given {
    std::string_view name;
    std::vector<std::string> values;
    bool is_array = false;    // In JSON.
    bool is_literal = false;  // In JSON: a number, true or false.

    void add(std::string value);
    std::string_view only() const;
  };

  void read_form(std::string_view form);
  void read_json(std::string_view json);
  Given& entry(std::string_view name);
  const Given* find(std::string_view name) const;
  const Given& required(std::string_view name) const;

  std::string_view names_;
  std::vector<Given> given_;
};

}  // namespace thresher
