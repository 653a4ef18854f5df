#include "cli/completion.h"

#include <libstemmer.h>

#include <algorithm>

#include "base/take_until.h"
#include "cli/declared_command.h"

namespace thresher {
namespace {

struct Offers {
  void add(std::string_view word, std::string_view description = {}) {
    if (!word.starts_with(typed)) return;
    lines += fmt::format("{}{}{}\n", word, description.empty() ? "" : "\t", description);
  }

  std::string_view typed;
  std::string_view paths = "none";
  std::string lines;
};

// Goes by what the help calls the value: placeholders are in capitals, and choices are not.
void offer_values(const DeclaredCommand& command, const Flag& flag, Offers& offers) {
  if (&flag == command.preset) {
    for (const auto& [name, expansion] : command.flags.presets()) offers.add(name, expansion);
  }
  if (flag.use != PathUse::kNone) offers.paths = "files";
  for (std::string_view rest = is_operand(flag) ? flag.names : flag.value; !rest.empty();) {
    const std::string_view value = take_until(rest, '|');
    if (value == "DIR") {
      offers.paths = "folders";
    } else if (value == "FILE" || value == "PATH" || value == "INPUT" || value == "MODEL") {
      offers.paths = "files";
    } else if (value == "LANGUAGE") {
      for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) offers.add(*name);
    } else if (flag.value.find('|') != std::string::npos &&
               std::ranges::none_of(value, [](char byte) { return byte >= 'A' && byte <= 'Z'; })) {
      offers.add(value);
    }
  }
}

// `before` are the words between the command's name and the one being typed.
void offer_arguments(const DeclaredCommand& command, std::span<const std::string> before,
                     Offers& offers) {
  const std::vector<Flag>& flags = command.flags.all();
  auto operand = std::ranges::find_if(flags, is_operand);
  auto open = flags.end();  // A flag that waits for its value.
  bool flags_ended = false;
  for (const std::string& word : before) {
    if (open != flags.end()) {
      open = flags.end();
    } else if (!flags_ended && word.size() > 1 && word[0] == '-') {
      flags_ended = word == "--";
      open = std::ranges::find_if(flags, [&](const Flag& flag) {
        return !flag.value.empty() &&
               (long_name(flag) == word || flag.names.starts_with(word + ','));
      });
    } else if (operand != flags.end() && !operand->repeats) {
      operand = std::find_if(operand + 1, flags.end(), is_operand);
    }
  }
  if (open != flags.end()) {
    offer_values(command, *open, offers);
  } else if (operand != flags.end() && (flags_ended || !offers.typed.starts_with('-'))) {
    offer_values(command, *operand, offers);
  } else if (!flags_ended) {
    for (const Flag& flag : flags) {
      if (!is_operand(flag)) offers.add(long_name(flag), flag.help);
    }
    offers.add("--help", "Options and examples");
  }
}

}  // namespace

std::string completions(std::span<const std::string> words) {
  Offers offers{.typed = words.empty() ? std::string_view() : words.back()};
  if (words.size() > 1 && (words[0] != "help" || words.size() > 2)) {
    offer_arguments(DeclaredCommand(words[0]), words.subspan(1, words.size() - 2), offers);
  } else if (offers.typed.starts_with('-')) {
    offers.add("--help", "List the commands");
    offers.add("--version", "Print the version");
  } else {
    for (const CommandEntry& entry : commands()) offers.add(entry.name, entry.summary);
  }
  return fmt::format("{}\n{}", offers.paths, offers.lines);
}

}  // namespace thresher
