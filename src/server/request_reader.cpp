#include "server/request_reader.h"

#include <boost/beast/http/parser.hpp>
#include <optional>

#include "base/take_until.h"

namespace thresher {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;

// Grows as bytes arrive, where Beast's own bodies reserve all that the head promises.
// NOLINTBEGIN(readability-identifier-naming): the names are those of Beast's Body concept.
struct GrowingBody {
  using value_type = Bytes;

  class reader {
   public:
    template <class Head>
    reader(Head& /*head*/, Bytes& body) : body_(body) {}

    static void init(const boost::optional<uint64_t>& /*size*/, error_code& fault) { fault = {}; }
    size_t put(boost::asio::const_buffer bytes, error_code& fault) {
      fault = {};
      body_.append({static_cast<const char*>(bytes.data()), bytes.size()});
      return bytes.size();
    }
    static void finish(error_code& fault) { fault = {}; }

   private:
    Bytes& body_;
  };
};
// NOLINTEND(readability-identifier-naming)

using Parser = http::request_parser<GrowingBody>;

std::string_view standard(boost::beast::string_view text) { return {text.data(), text.size()}; }

[[noreturn]] void refuse(const error_code& fault) {
  if (fault == http::error::body_limit) {
    throw HttpError(HttpStatus::kContentTooLarge,
                    fmt::format("the request is over the limit of {} MiB; send less at a time",
                                RequestReader::kLargestBody / kMiB));
  }
  if (fault == http::error::header_limit) {
    throw HttpError(HttpStatus::kHeadTooLarge,
                    fmt::format("the address and headers are over the limit of {} KiB; send long "
                                "texts in the body of a POST",
                                RequestReader::kLargestHead / kKiB));
  }
  throw HttpError(HttpStatus::kBadRequest, "this is not an HTTP/1.1 request: " + fault.message());
}

HttpRequest head_of(const Parser& parser) {
  const auto& head = parser.get();
  const size_t hosts = head.count(http::field::host);
  if (hosts > 1 || (hosts == 0 && head.version() > 10)) {
    throw HttpError(HttpStatus::kBadRequest, "a request needs exactly one Host header");
  }
  // Beast reads on as if there were no body, and would take the body for the next request.
  if (const auto coding = head.find(http::field::transfer_encoding);
      coding != head.end() &&
      (!parser.chunked() || !boost::beast::iequals(coding->value(), "chunked"))) {
    throw HttpError(HttpStatus::kNotImplemented, "the only Transfer-Encoding taken is chunked");
  }
  std::string_view target = standard(head.target());
  const std::string_view path = take_until(target, '?');
  return {.method = standard(head.method_string()),
          .path = path,
          .query = target,
          .host = standard(head[http::field::host]),
          .origin = standard(head[http::field::origin]),
          .fetch_site = standard(head["Sec-Fetch-Site"]),
          .authorization = standard(head[http::field::authorization]),
          .content_type = standard(head[http::field::content_type])};
}

}  // namespace

struct RequestReader::State {
  std::optional<Parser> parser;
  HttpRequest request;
  size_t head_size = 0;
};

RequestReader::RequestReader() : state_(std::make_unique<State>()) { reset(); }

RequestReader::~RequestReader() = default;

void RequestReader::reset() {
  state_->request = {};
  state_->head_size = 0;
  Parser& parser = state_->parser.emplace();
  parser.header_limit(kLargestHead);
  parser.body_limit(uint64_t{kLargestBody});
}

size_t RequestReader::read(std::string_view bytes) {
  Parser& parser = *state_->parser;
  const bool in_head = !has_head();
  error_code fault;
  const size_t taken = parser.put(boost::asio::const_buffer(bytes.data(), bytes.size()), fault);
  const bool needs_more = fault == http::error::need_more;
  if (fault && !needs_more) refuse(fault);
  // Beast's own limit starts afresh with each call, and spares the lines between chunks.
  if (in_head) state_->head_size += taken;
  if (state_->head_size > kLargestHead || (needs_more && bytes.size() - taken > kLargestHead)) {
    refuse(http::error::header_limit);
  }
  if (in_head && has_head()) {
    state_->request = head_of(parser);
    parser.eager(true);
  }
  state_->request.body = view(parser.get().body());
  return taken;
}

bool RequestReader::has_head() const { return state_->parser->is_header_done(); }

bool RequestReader::is_done() const { return state_->parser->is_done(); }

const HttpRequest& RequestReader::request() const { return state_->request; }

bool RequestReader::keeps_alive() const { return state_->parser->keep_alive(); }

bool RequestReader::expects_continue() const {
  const auto& head = state_->parser->get();
  return head.version() > 10 && boost::beast::iequals(head[http::field::expect], "100-continue");
}

}  // namespace thresher
