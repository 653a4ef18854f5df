#include "server/access.h"

#include <algorithm>

#include "base/take_until.h"
#include "formats/ascii.h"
#include "server/http_server.h"

namespace thresher {
namespace {

constexpr size_t kShortestToken = 16;

// Any port will do, since a tunnel may change it. A name that a stranger's DNS can point here will
// not.
bool names_this_machine(std::string_view host) {
  if (host.empty()) return true;  // HTTP/1.0, which no browser speaks.
  const bool is_bracketed = host.starts_with('[');
  host.remove_prefix(is_bracketed ? 1 : 0);
  const std::string name = to_lower(take_until(host, is_bracketed ? ']' : ':'));
  const bool rest_is_port = host.find_first_not_of(":0123456789") == std::string_view::npos;
  return rest_is_port && is_loopback(name);
}

// Browsers send Sec-Fetch-Site to loopback and over HTTPS, and Origin with every POST.
bool is_from_other_site(const HttpRequest& request) {
  if (!request.fetch_site.empty()) {
    return request.fetch_site != "same-origin" && request.fetch_site != "none";
  }
  const std::string_view origin = request.origin;
  const size_t scheme_end = origin.find("://");
  return !origin.empty() &&
         (scheme_end == std::string_view::npos || origin.substr(scheme_end + 3) != request.host);
}

// Its time depends on the length of `given` alone.
bool is_secret(std::string_view given, std::string_view secret) {
  volatile size_t difference = given.size() ^ secret.size();
  for (size_t index = 0; index < given.size(); ++index) {
    difference = difference | static_cast<uint8_t>(given[index] ^ secret[index % secret.size()]);
  }
  return difference == 0;
}

}  // namespace

Access::Access(const std::string& address, std::optional<std::string> token)
    : token_(std::move(token)) {
  if (!token_) {
    if (is_loopback(address)) return;
    throw Error("other machines could reach {}, so it needs --token-file or --token", address);
  }
  const auto is_visible = [](char byte) { return byte > ' ' && byte <= '~'; };
  if (token_->size() < kShortestToken || !std::ranges::all_of(*token_, is_visible)) {
    throw Error(
        "a token needs at least {} characters, all ASCII and no spaces; "
        "'openssl rand -hex 16' makes one",
        kShortestToken);
  }
}

void Access::check(const HttpRequest& request, bool is_public) const {
  if (!token_ && !names_this_machine(request.host)) {
    throw HttpError(HttpStatus::kForbidden,
                    "the Host must be localhost or a loopback address, unless the server has a "
                    "token");
  }
  if (is_public) return;
  if (!token_) {
    if (!is_from_other_site(request)) return;
    throw HttpError(HttpStatus::kForbidden, "pages of other sites may not use this server");
  }
  // A browser never adds this header by itself, so no other page can borrow it.
  std::string_view given = request.authorization;
  if (to_lower(take_until(given, ' ')) != "bearer" || !is_secret(trimmed(given), *token_)) {
    throw HttpError(HttpStatus::kUnauthorized,
                    "this needs the server's token, as 'Authorization: Bearer TOKEN'",
                    "WWW-Authenticate: Bearer\r\n");
  }
}

}  // namespace thresher
