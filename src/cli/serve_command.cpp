#include <cstdlib>
#include <stop_token>

#include "base/file.h"
#include "base/units.h"
#include "cli/classify_flags.h"
#include "cli/command.h"
#include "cli/pair_flags.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "formats/ascii.h"
#include "pairs/basket_input.h"
#include "server/service.h"

namespace thresher {
namespace {

class ServeCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.group("Parts");
    flags.text("--index", "DIR", "An index to search", parts_.index);
    flags.text("--model", "FILE", "A classifier that train wrote", parts_.model);
    flags.text("--catalog", "FILE", "The topics that catalog wrote as JSON", parts_.catalog);
    flags.add("--baskets", "FILE", "Orders to find pairs in, instead of --redis",
              [this](const std::string& path) { parts_.basket_input.paths = {path}; });
    redis_.declare(flags, "Follow the pairs of `watch`");
    declare_serving(flags);
    declare_decision(flags, parts_.decision);
    declare_pair_thresholds(flags, parts_.pairs);
    declare_basket_input(flags, parts_.basket_input, parts_.baskets);
    declare_basket_errors(flags, parts_.basket_input, parts_.baskets);
  }

  ExitStatus run() override {
    const bool has_baskets = !parts_.basket_input.paths.empty();
    if (has_baskets && redis_.url) throw Error("give either --baskets or --redis");
    if (parts_.index.empty() && parts_.model.empty() && parts_.catalog.empty() && !has_baskets &&
        !redis_.url) {
      throw Error("give at least one of --index, --model, --catalog, --redis and --baskets");
    }
    parts_.redis = redis_.url;
    parts_.redis_keys = redis_.keys();

    Access access(http_.address, token_);
    HttpServer server(http_);
    const ServerLog log = [this](std::string_view line) {
      if (!quiet_) print_message(line);
    };
    Service service(parts_, std::move(access), server, log);
    const std::stop_source stop;
    on_stop_signal([stop] { stop.request_stop(); });
    log(fmt::format("Serving on {} until Ctrl-C", server.url()));
    server.run(service, stop.get_token());
    return ExitStatus::kDone;
  }

 private:
  void declare_serving(Flags& flags) {
    flags.group("Serving");
    flags.add("--port", "N", "Default 8080; 0 takes any that is free",
              [this](const std::string& typed) {
                http_.port = static_cast<uint16_t>(parse_count(typed, 0, UINT16_MAX));
              });
    flags.text("--host", "ADDRESS", "Default 127.0.0.1. One that others can reach needs a token",
               http_.address);
    flags.add("--token-file", "FILE", "Holds a secret that every request must bring",
              [this](const std::string& path) { token_ = trimmed(view(read_file(path))); });
    flags.add("--token", "TEXT", "Or the secret itself, or env for the value of THRESHER_TOKEN",
              [this](const std::string& typed) {
                const char* const text =
                    typed == "env" ? std::getenv("THRESHER_TOKEN") : typed.c_str();
                if (text == nullptr) throw Error("THRESHER_TOKEN is not set");
                token_ = text;
              });
    flags.add("--timeout", "SECONDS", "To receive a request, to answer, and to send (default 10)",
              [this](const std::string& typed) {
                http_.timeout = std::chrono::duration_cast<ServerClock::duration>(
                    std::chrono::duration<double>(parse_real(typed, 0.001, 86'400)));
              });
    flags.add("--cache", "SIZE", "Memory for the latest searches' answers (default 64M)",
              [this](const std::string& size) { parts_.cache = parse_size(size); });
    flags.count("--threads", "Default: the cores available, and at least 4", http_.threads, 1);
    flags.toggle("-q,--quiet", "No messages", quiet_);
  }

  ServiceOptions parts_{.basket_input = basket_input()};
  RedisFlags redis_;
  HttpOptions http_;
  std::optional<std::string> token_;
  bool quiet_ = false;
};

const Registration kServe({
    .place = 150,
    .name = "serve",
    .summary = "A web page and JSON API over an index, a model, topics and pairs",
    .examples = "thresher serve --index articles.index --catalog topics.json\n"
                "thresher serve --model spam.model --host 0.0.0.0 --token-file secret.txt\n"
                "thresher serve --redis redis://localhost:6379/0 --port 9000",
    .make = make_command<ServeCommand>,
});

}  // namespace
}  // namespace thresher
