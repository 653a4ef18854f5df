#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace thresher {

// Named totals of a task, a stage or a job. Add to them once a batch, not once a token.
class Counters {
 public:
  void add(std::string_view name, uint64_t amount) { totals_[std::string(name)] += amount; }
  void add(const Counters& other) {
    for (const auto& [name, amount] : other) add(name, amount);
  }
  // Zero for a name that was never added to.
  uint64_t operator[](std::string_view name) const {
    const auto found = totals_.find(name);
    return found == totals_.end() ? 0 : found->second;
  }

  using Map = std::map<std::string, uint64_t, std::less<>>;
  Map::const_iterator begin() const { return totals_.begin(); }
  Map::const_iterator end() const { return totals_.end(); }

 private:
  Map totals_;
};

// The counters that every job has.
namespace counter {
inline constexpr std::string_view kDocuments = "documents";  // Empty and skipped ones too.
inline constexpr std::string_view kBytes = "bytes";
inline constexpr std::string_view kTokens = "tokens";
inline constexpr std::string_view kTerms = "terms";
inline constexpr std::string_view kSkipped = "skipped";
inline constexpr std::string_view kSpilledBytes = "spilled_bytes";
}  // namespace counter

}  // namespace thresher
