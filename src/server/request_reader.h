#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "server/http.h"

namespace thresher {

// Parses the requests of one connection from its bytes, however they are cut up.
class RequestReader {
 public:
  static constexpr size_t kLargestHead = 32 * kKiB;
  static constexpr size_t kLargestBody = 16 * kMiB;

  RequestReader();
  ~RequestReader();

  // Forgets the request, to read the next.
  void reset();
  // Reads the start of `bytes`, and says how much; the rest must be offered again. It stops at the
  // end of the head, and at the end of the request. Throws HttpError, after which the connection's
  // bytes cannot be trusted.
  size_t read(std::string_view bytes);

  bool has_head() const;
  bool is_done() const;
  // Empty until it has the head. The body is what has come so far.
  const HttpRequest& request() const;
  // These two need the head.
  bool keeps_alive() const;
  bool expects_continue() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace thresher
