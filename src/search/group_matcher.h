#pragma once

#include <memory>
#include <vector>

#include "search/matcher.h"

namespace thresher {

struct MatcherClause {
  std::unique_ptr<Matcher> matcher;
  ClauseRole role;
  Score bound = 0;  // The group's own business.
};

// At least one clause is not excluded.
std::unique_ptr<Matcher> make_group_matcher(std::vector<MatcherClause> clauses);

}  // namespace thresher
