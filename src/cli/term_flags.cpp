#include "cli/term_flags.h"

namespace thresher {
namespace {

Setter share_setter(DocumentShare& target) {
  return [&target](const std::string& typed) {
    const bool fraction = typed.find('.') != std::string::npos;
    target = {fraction ? parse_real(typed, 0, 1) : static_cast<double>(parse_count(typed)),
              fraction};
  };
}

}  // namespace

void declare_document_frequencies(Flags& flags, TermLimits& limits) {
  flags.add("--min-df", "N", "Drop terms in fewer documents; with a point, as in 0.01, a fraction",
            share_setter(limits.min_df));
  flags.add("--max-df", "N", "Drop terms in more documents; a count or a fraction",
            share_setter(limits.max_df));
}

}  // namespace thresher
