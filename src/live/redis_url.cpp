#include "live/redis_url.h"

#include <algorithm>

#include "base/error.h"
#include "base/parse_number.h"

namespace thresher {
namespace {

constexpr size_t kNone = std::string_view::npos;

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t index = 0; index < text.size(); ++index) {
    auto byte = static_cast<uint8_t>(text[index]);
    uint8_t escaped = 0;
    if (byte == '%' && index + 2 < text.size() &&
        parse_number(text.substr(index + 1, 2), escaped, 16)) {
      byte = escaped;
      index += 2;
    }
    decoded.push_back(static_cast<char>(byte));
  }
  return decoded;
}

// Removes what follows the last `mark`, and the mark, and returns the former.
std::string_view cut_after(std::string_view& text, std::string_view mark) {
  const size_t place = text.rfind(mark);
  if (place == kNone) return {};
  const std::string_view tail = text.substr(place + mark.size());
  text = text.substr(0, place);
  return tail;
}

// A password may hold any character, so the address starts after the last @.
void take_credentials(std::string_view& rest, RedisUrl& url) {
  const size_t at = rest.rfind('@');
  if (at == kNone) return;
  const std::string_view credentials = rest.substr(0, at);
  rest.remove_prefix(at + 1);
  const size_t colon = credentials.find(':');
  if (colon != kNone) url.user = percent_decoded(credentials.substr(0, colon));
  url.password = percent_decoded(credentials.substr(colon == kNone ? 0 : colon + 1));
}

bool take_address(std::string_view rest, RedisUrl& url) {
  const std::string_view database = cut_after(rest, "/");
  const std::string_view port = rest.ends_with(']') ? "" : cut_after(rest, ":");
  if (rest.starts_with('[') && rest.ends_with(']')) rest = rest.substr(1, rest.size() - 2);
  url.host = rest;
  return !rest.empty() && rest.find_first_of("/?# ") == kNone &&
         (port.empty() || parse_number(port, url.port)) &&
         (database.empty() || parse_number(database, url.database));
}

bool take_socket(std::string_view rest, RedisUrl& url) {
  const std::string_view database = cut_after(rest, "?db=");
  url.socket = rest;
  return !rest.empty() && rest.find('?') == kNone &&
         (database.empty() || parse_number(database, url.database));
}

}  // namespace

RedisUrl RedisUrl::parse(std::string_view text) {
  const size_t scheme_end = text.find("://");
  const std::string_view scheme = text.substr(0, scheme_end == kNone ? 0 : scheme_end);
  if (scheme == "rediss") throw Error("TLS is not supported; connect through a local TLS proxy");
  RedisUrl url;
  if (scheme == "redis" || scheme == "unix") {
    std::string_view rest = text.substr(scheme_end + 3);
    if (scheme == "redis" || !rest.starts_with('/')) take_credentials(rest, url);
    if (scheme == "redis" ? take_address(rest, url) : take_socket(rest, url)) return url;
  }
  throw Error("the URL must be redis://[user:password@]host:port/db or unix://PATH");
}

std::string RedisUrl::name() const {
  if (!socket.empty()) {
    return database == 0 ? "unix://" + socket : fmt::format("unix://{}?db={}", socket, database);
  }
  const bool is_ipv6 = host.find(':') != kNone;
  return fmt::format("redis://{}:{}/{}", is_ipv6 ? '[' + host + ']' : host, port, database);
}

}  // namespace thresher
