// What passes between the HTTP server and the service behind it.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/error.h"

namespace thresher {

using ServerClock = std::chrono::steady_clock;

enum class HttpStatus : uint16_t {
  kOk = 200,
  kBadRequest = 400,
  kUnauthorized = 401,
  kForbidden = 403,
  kNotFound = 404,
  kMethodNotAllowed = 405,
  kRequestTimeout = 408,
  kContentTooLarge = 413,
  kHeadTooLarge = 431,
  kInternalError = 500,
  kNotImplemented = 501,
  kUnavailable = 503,
};

// Refuses a request. The client is shown the message.
class HttpError : public Error {
 public:
  // `fields` is a constant: lines for the response's head, each with its line end.
  HttpError(HttpStatus status, const std::string& message, std::string_view fields = {})
      : Error(message), status_(status), fields_(fields) {}

  // For a trouble that is likely to pass soon.
  static HttpError passing(const std::string& message) {
    return {HttpStatus::kUnavailable, message, "Retry-After: 1\r\n"};
  }

  HttpStatus status() const { return status_; }
  std::string_view fields() const { return fields_; }

 private:
  HttpStatus status_;
  std::string_view fields_;
};

// A field that was not sent is empty.
struct HttpRequest {
  std::string_view method;
  std::string_view path;
  std::string_view query;  // What follows the "?", still encoded.
  std::string_view host;
  std::string_view origin;
  std::string_view fetch_site;
  std::string_view authorization;
  std::string_view content_type;
  std::string_view body;
};

struct HttpResponse {
  static constexpr std::string_view kJson = "application/json";

  HttpStatus status = HttpStatus::kOk;
  std::string_view content_type = kJson;
  std::string_view fields;  // As an HttpError's.
  Bytes body;

  // Starts again as a success, and keeps the body's memory.
  void clear();
  // Starts again as {"error": message}.
  void refuse(const HttpError& error);
  // Appends the status line, the fields and the empty line.
  void put_head(Bytes& out, bool keep_alive) const;
};

// Called from several threads at once.
class HttpHandler {
 public:
  virtual ~HttpHandler() = default;

  // Sees a request before its body is read. Throws HttpError to refuse it.
  virtual void admit(const HttpRequest& request) const = 0;
  // Throws HttpError, as it should once it finds itself past `deadline`.
  virtual void answer(const HttpRequest& request, ServerClock::time_point deadline,
                      HttpResponse& response) = 0;
  // Told of every response, and of the time that making it took.
  virtual void record(std::string_view path, HttpStatus status, ServerClock::duration time) = 0;
};

}  // namespace thresher
