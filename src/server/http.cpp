#include "server/http.h"

#include <array>
#include <ctime>

#include "base/names.h"
#include "output/decimals.h"
#include "output/json_writer.h"

namespace thresher {
namespace {

using namespace std::string_view_literals;

constexpr auto kStatusLines = std::to_array<Named<HttpStatus>>({
    {"200 OK", HttpStatus::kOk},
    {"400 Bad Request", HttpStatus::kBadRequest},
    {"401 Unauthorized", HttpStatus::kUnauthorized},
    {"403 Forbidden", HttpStatus::kForbidden},
    {"404 Not Found", HttpStatus::kNotFound},
    {"405 Method Not Allowed", HttpStatus::kMethodNotAllowed},
    {"408 Request Timeout", HttpStatus::kRequestTimeout},
    {"413 Content Too Large", HttpStatus::kContentTooLarge},
    {"431 Request Header Fields Too Large", HttpStatus::kHeadTooLarge},
    {"500 Internal Server Error", HttpStatus::kInternalError},
    {"501 Not Implemented", HttpStatus::kNotImplemented},
    {"503 Service Unavailable", HttpStatus::kUnavailable},
});

// No answer is kept, taken for another type, framed, or loaded by another site. What the page
// itself may do is in its own policy, since that of a <meta> cannot forbid frames.
constexpr std::string_view kGuards =
    "Cache-Control: no-store\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Content-Security-Policy: frame-ancestors 'none'\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n";

std::string_view date_now() {
  thread_local time_t known = 0;
  thread_local std::array<char, 32> text{};
  thread_local size_t size = 0;
  if (const time_t now = std::time(nullptr); now != known) {
    known = now;
    std::tm parts{};
    size = std::strftime(text.data(), text.size(), "%a, %d %b %Y %T GMT", gmtime_r(&now, &parts));
  }
  return {text.data(), size};
}

}  // namespace

void HttpResponse::clear() {
  status = HttpStatus::kOk;
  content_type = kJson;
  fields = {};
  body.clear();
}

void HttpResponse::refuse(const HttpError& error) {
  *this = {.status = error.status(), .fields = error.fields()};
  JsonWriter(body).begin_object().key("error").text(error.what()).end_object();
}

void HttpResponse::put_head(Bytes& out, bool keep_alive) const {
  for (const std::string_view piece :
       {"HTTP/1.1 "sv, name_of(kStatusLines, status), "\r\nDate: "sv, date_now(),
        "\r\nConnection: "sv, keep_alive ? "keep-alive"sv : "close"sv, "\r\nContent-Type: "sv,
        content_type, "\r\n"sv, kGuards, fields, "Content-Length: "sv}) {
    out.append(piece);
  }
  put_decimal(out, body.size());
  out.append("\r\n\r\n"sv);
}

}  // namespace thresher
