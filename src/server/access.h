#pragma once

#include <optional>
#include <string>

#include "server/http.h"

namespace thresher {

// Who may use the server. Without a token that is the programs of this machine and the server's own
// page, but no other page in a browser. With one, it is whoever has the token.
class Access {
 public:
  // Throws Error if the token is unfit, or if `address` needs one. No message quotes it.
  Access(const std::string& address, std::optional<std::string> token);

  bool needs_token() const { return token_.has_value(); }
  // Throws HttpError. What `is_public` holds nothing of the parts: it needs no token, and other
  // sites may link to it.
  void check(const HttpRequest& request, bool is_public) const;

 private:
  std::optional<std::string> token_;
};

}  // namespace thresher
