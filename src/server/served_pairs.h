#pragma once

#include <string>

#include "input/input_options.h"
#include "live/redis_keys.h"
#include "live/redis_url.h"
#include "pairs/recommender.h"
#include "server/served_part.h"

namespace thresher {

class ServedPairs final : public Edition {
 public:
  // The table's rows are the pairs that pass.
  ServedPairs(PairTable table, bool is_live);

  std::string summary() const override;
  bool is_live() const override { return is_live_; }
  void describe(JsonWriter& json) const override;

  void strongest(ApiCall& call) const { call.out.append(strongest_); }
  void recommend(ApiCall& call) const;

 private:
  PairTable table_;
  bool is_live_;
  Recommender recommender_;
  Bytes strongest_;  // As JSON.
};

// Follows the counts that `watch` keeps.
EditionLoader live_pairs_loader(const RedisUrl& url, const RedisKeys& keys,
                                const PairOptions& options);
// Counts the baskets of the input's one path.
EditionLoader basket_loader(const InputOptions& input, const BasketOptions& baskets,
                            const PairOptions& options);

}  // namespace thresher
