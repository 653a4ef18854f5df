// What `thresher serve` answers. web/openapi.json describes it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "base/sink.h"
#include "classify/options.h"
#include "input/input_options.h"
#include "live/redis_keys.h"
#include "live/redis_url.h"
#include "pairs/pair_options.h"
#include "server/access.h"
#include "server/http_server.h"
#include "server/metrics.h"
#include "server/served_part.h"

namespace thresher {

// A part whose path is empty is not served.
struct ServiceOptions {
  std::string index;
  size_t cache = 64 * kMiB;  // For the answers of searches.
  std::string model;
  DecisionOptions decision;
  std::string catalog;
  // Pairs come from Redis, or else from the one path of `basket_input`.
  std::optional<RedisUrl> redis;
  RedisKeys redis_keys;
  InputOptions basket_input;
  BasketOptions baskets;
  PairOptions pairs;
};

class Service final : public HttpHandler {
 public:
  // Loads the parts, and throws Error if one is unsound. `server` must outlive it.
  Service(const ServiceOptions& options, Access access, const HttpServer& server, ServerLog log);

  void admit(const HttpRequest& request) const override;
  void answer(const HttpRequest& request, ServerClock::time_point deadline,
              HttpResponse& response) override;
  void record(std::string_view path, HttpStatus status, ServerClock::duration time) override;

 private:
  enum PartKind : uint8_t { kIndex, kModel, kCatalog, kPairs, kPartKinds };
  struct Route;
  static std::span<const Route> routes();
  static const Route* route_to(std::string_view path);
  static std::vector<std::string_view> paths();

  template <PartKind Kind, class Served, void (Served::*Method)(ApiCall&) const>
  void ask(ApiCall& call) const;
  void page(ApiCall& call) const;
  void description(ApiCall& call) const;
  void health(ApiCall& call) const;
  void status(ApiCall& call) const;
  void metrics(ApiCall& call) const;

  Access access_;
  const HttpServer& server_;
  ServerLog log_;
  std::array<std::unique_ptr<ServedPart>, kPartKinds> parts_;
  RequestMetrics metrics_{paths()};
  BytesSink page_;
  std::string_view description_;
};

}  // namespace thresher
