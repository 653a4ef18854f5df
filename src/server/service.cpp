#include "server/service.h"

#include <algorithm>

#include "formats/faults.h"
#include "report/page.h"
#include "report/web_files.h"
#include "server/file_stamp.h"
#include "server/index_loader.h"
#include "server/served_catalog.h"
#include "server/served_index.h"
#include "server/served_model.h"
#include "server/served_pairs.h"

namespace thresher {
namespace {

// By PartKind.
constexpr auto kPartNames = std::to_array<std::string_view>({"index", "model", "catalog", "pairs"});
constexpr auto kPartFlags =
    std::to_array<std::string_view>({"--index", "--model", "--catalog", "--redis or --baskets"});

void write_own_page(Sink& out, bool needs_token) {
  write_page(out,
             {.title = "thresher",
              .files = {"app.css", "catalog.css", "graph.css", "table.js", "charts.js", "graph.js",
                        "catalog.js", "pairs.js", "app_api.js", "app_search.js", "app_document.js",
                        "app_classify.js", "app_pairs.js", "app_reference.js", "app.js"},
              .calls_server = true},
             fmt::format(R"({{"needs_token":{}}})", needs_token));
}

}  // namespace

struct Service::Route {
  std::string_view path;
  void (Service::*answer)(ApiCall&) const;
  std::string_view parameters;
  bool takes_post = false;
  bool is_public = false;
  std::string_view content_type = HttpResponse::kJson;
};

template <Service::PartKind Kind, class Served, void (Served::*Method)(ApiCall&) const>
void Service::ask(ApiCall& call) const {
  if (!parts_[Kind]) {
    throw HttpError(HttpStatus::kNotFound,
                    fmt::format("the server was started without {}", kPartFlags[Kind]));
  }
  const std::shared_ptr<const Edition> edition = parts_[Kind]->edition();
  (static_cast<const Served&>(*edition).*Method)(call);
}

std::span<const Service::Route> Service::routes() {
  static constexpr auto kRoutes = std::to_array<Route>({
      {"/api/search", &Service::ask<kIndex, ServedIndex, &ServedIndex::search>,
       "q k offset count snippets explain syntax typing"},
      {"/api/classify", &Service::ask<kModel, ServedModel, &ServedModel::classify>,
       "text texts explain", true},
      {"/api/document", &Service::ask<kIndex, ServedIndex, &ServedIndex::document>,
       "id q syntax typing length"},
      {"/api/keywords", &Service::ask<kIndex, ServedIndex, &ServedIndex::keywords>, "id text k",
       true},
      {"/api/similar", &Service::ask<kIndex, ServedIndex, &ServedIndex::similar>, "id k"},
      {"/api/catalog", &Service::ask<kCatalog, ServedCatalog, &ServedCatalog::tree>},
      {"/api/pairs", &Service::ask<kPairs, ServedPairs, &ServedPairs::strongest>},
      {"/api/recommend", &Service::ask<kPairs, ServedPairs, &ServedPairs::recommend>, "items k",
       true},
      {"/api/status", &Service::status},
      {.path = "/api/health", .answer = &Service::health, .is_public = true},
      {.path = "/api/openapi.json", .answer = &Service::description, .is_public = true},
      {.path = "/metrics",
       .answer = &Service::metrics,
       .content_type = "text/plain; version=0.0.4; charset=utf-8"},
      {.path = "/",
       .answer = &Service::page,
       .is_public = true,
       .content_type = "text/html; charset=utf-8"},
  });
  return kRoutes;
}

const Service::Route* Service::route_to(std::string_view path) {
  const std::span<const Route> all = routes();
  const auto found = std::ranges::find(all, path, &Route::path);
  return found == all.end() ? nullptr : &*found;
}

std::vector<std::string_view> Service::paths() {
  std::vector<std::string_view> all;
  for (const Route& route : routes()) all.push_back(route.path);
  return all;
}

Service::Service(const ServiceOptions& options, Access access, const HttpServer& server,
                 ServerLog log)
    : access_(std::move(access)),
      server_(server),
      log_(std::move(log)),
      description_(web_file("openapi.json").contents) {
  const auto serve = [this](PartKind kind, EditionLoader load) {
    parts_[kind] = std::make_unique<ServedPart>(kPartNames[kind], std::move(load), log_);
  };
  if (!options.index.empty()) serve(kIndex, index_loader(options.index, options.cache));
  if (!options.model.empty()) {
    serve(kModel, file_loader(options.model, [path = options.model, decision = options.decision] {
            return std::make_shared<ServedModel>(path, decision);
          }));
  }
  if (!options.catalog.empty()) {
    serve(kCatalog, file_loader(options.catalog, [path = options.catalog] {
            return std::make_shared<ServedCatalog>(path);
          }));
  }
  if (options.redis) {
    serve(kPairs, live_pairs_loader(*options.redis, options.redis_keys, options.pairs));
  } else if (!options.basket_input.paths.empty()) {
    serve(kPairs, basket_loader(options.basket_input, options.baskets, options.pairs));
  }
  write_own_page(page_, access_.needs_token());
}

void Service::admit(const HttpRequest& request) const {
  const Route* const route = route_to(request.path);
  access_.check(request, route != nullptr && route->is_public);
}

void Service::answer(const HttpRequest& request, ServerClock::time_point deadline,
                     HttpResponse& response) {
  const Route* const route = route_to(request.path);
  if (route == nullptr) {
    throw HttpError(HttpStatus::kNotFound,
                    fmt::format("there is no '{}'; see /api/openapi.json", excerpt(request.path)));
  }
  const std::string_view method = request.method;
  if (method != "GET" && method != "HEAD" && (method != "POST" || !route->takes_post)) {
    throw HttpError(HttpStatus::kMethodNotAllowed,
                    fmt::format("{} does not take {}", route->path, excerpt(method)),
                    route->takes_post ? "Allow: GET, HEAD, POST\r\n" : "Allow: GET, HEAD\r\n");
  }
  try {
    // Mail and chat programs add parameters of their own to links.
    const RequestParameters parameters(route->is_public ? HttpRequest() : request,
                                       route->parameters);
    ApiCall call{parameters, deadline, response.body};
    response.content_type = route->content_type;
    (this->*route->answer)(call);
  } catch (const HttpError&) {
    throw;
  } catch (const std::exception& failure) {
    log_(fmt::format("{}: {}", route->path, failure.what()));
    throw HttpError(HttpStatus::kInternalError, failure.what());
  }
}

void Service::record(std::string_view path, HttpStatus status, ServerClock::duration time) {
  metrics_.record(path, status, time);
}

void Service::page(ApiCall& call) const { call.out.append(page_.contents()); }

void Service::description(ApiCall& call) const { call.out.append(description_); }

void Service::health(ApiCall& call) const {
  const bool has_problem = std::ranges::any_of(
      parts_, [](const auto& part) { return part && !part->state().problem.empty(); });
  JsonWriter(call.out)
      .begin_object()
      .key("status")
      .text(has_problem ? "degraded" : "ok")
      .end_object();
}

void Service::status(ApiCall& call) const {
  JsonWriter json(call.out);
  json.begin_object();
  for (size_t kind = 0; kind < kPartKinds; ++kind) {
    if (!parts_[kind]) continue;
    const auto [edition, editions, problem] = parts_[kind]->state();
    json.key(kPartNames[kind]).begin_object().key("available").boolean(edition != nullptr);
    json.key("edition").integer(editions);
    if (!problem.empty()) json.key("problem").text(problem);
    if (edition) edition->describe(json);
    json.end_object();
  }
  json.end_object();
}

void Service::metrics(ApiCall& call) const {
  MetricsWriter out(call.out);
  metrics_.write(out);
  out.family("connections", "gauge", "Connections that are open.");
  out.sample({}, static_cast<double>(server_.connections()));
  const auto for_parts = [&](auto value_of) {
    for (size_t kind = 0; kind < kPartKinds; ++kind) {
      if (!parts_[kind]) continue;
      out.sample(fmt::format(R"(part="{}")", kPartNames[kind]),
                 static_cast<double>(value_of(parts_[kind]->state())));
    }
  };
  out.family("part_current", "gauge", "1 if the latest look at the part's source succeeded.");
  for_parts([](const ServedPart::State& state) { return state.problem.empty(); });
  out.family("part_editions_total", "counter", "How often the part has been loaded.");
  for_parts([](const ServedPart::State& state) { return state.editions; });
}

}  // namespace thresher
