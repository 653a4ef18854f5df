#pragma once

#include <string>
#include <vector>

namespace thresher {

// The words of a built-in list (none, auto, en, ru, zh, hadoop), or else of the file of that name,
// in which any white space separates them.
std::vector<std::string> load_stop_words(const std::string& name);

}  // namespace thresher
