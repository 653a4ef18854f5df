// What the scripts in packaging/completions ask for, so that no shell holds a copy of the flags.
#pragma once

#include <span>
#include <string>

namespace thresher {

// `words` follow the program's name, and the last is being typed. The first line of the result says
// which paths it may be: "files", "folders" or "none". Each further line is a word that starts with
// it, perhaps with a tab and a description.
std::string completions(std::span<const std::string> words);

}  // namespace thresher
