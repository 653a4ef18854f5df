#include "server/metrics.h"

#include <algorithm>

namespace thresher {

void MetricsWriter::family(std::string_view name, std::string_view type, std::string_view help) {
  name_ = name;
  out_.append(fmt::format("# HELP thresher_{0} {1}\n# TYPE thresher_{0} {2}\n", name, help, type));
}

void MetricsWriter::sample(std::string_view labels, double value, std::string_view suffix) {
  const std::string braced = labels.empty() ? "" : fmt::format("{{{}}}", labels);
  out_.append(fmt::format("thresher_{}{}{} {}\n", name_, suffix, braced, value));
}

RequestMetrics::RequestMetrics(const std::vector<std::string_view>& paths)
    : paths_(paths.size() + 1) {
  for (size_t index = 0; index < paths.size(); ++index) paths_[index].path = paths[index];
}

void RequestMetrics::record(std::string_view path, HttpStatus status, ServerClock::duration time) {
  OfPath& counts = *std::ranges::find(paths_.begin(), paths_.end() - 1, path, &OfPath::path);
  const double seconds = std::chrono::duration<double>(time).count();
  ++counts.by_status[static_cast<size_t>(status)];
  ++counts.by_time[std::ranges::lower_bound(kBounds, seconds) - kBounds.begin()];
  counts.nanoseconds += static_cast<uint64_t>(std::chrono::nanoseconds(time).count());
}

void RequestMetrics::write(MetricsWriter& out) const {
  out.family("requests_total", "counter", "Requests that were answered or refused.");
  for (const OfPath& counts : paths_) {
    for (size_t status = 0; status < counts.by_status.size(); ++status) {
      const auto count = static_cast<double>(counts.by_status[status]);
      if (count != 0) out.sample(fmt::format(R"(path="{}",code="{}")", counts.path, status), count);
    }
  }
  out.family("request_duration_seconds", "histogram", "The time taken to make a response.");
  for (const OfPath& counts : paths_) {
    const std::string label = fmt::format(R"(path="{}")", counts.path);
    double count = 0;
    for (size_t bucket = 0; bucket <= kBounds.size(); ++bucket) {
      count += static_cast<double>(counts.by_time[bucket]);
      const std::string bound =
          bucket < kBounds.size() ? fmt::format("{}", kBounds[bucket]) : "+Inf";
      out.sample(fmt::format(R"({},le="{}")", label, bound), count, "_bucket");
    }
    out.sample(label, static_cast<double>(counts.nanoseconds) / 1e9, "_sum");
    out.sample(label, count, "_count");
  }
}

}  // namespace thresher
