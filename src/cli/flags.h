// The table of a command's operands, flags and presets, from which its parser and help are made.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/names.h"

namespace thresher {

// Takes one value as typed. Throws Error to refuse it; the parser adds the flag's name.
using Setter = std::function<void(const std::string&)>;

enum class PathUse : uint8_t { kNone, kRead, kWritten };

struct Flag {
  std::string names;  // "-o,--output"; an operand's has no dash.
  std::string value;  // What the help calls the value. Empty for a switch.
  std::string help;
  Setter set;
  std::string group;
  bool repeats = false;  // Each value counts, not just the last.
  bool required = false;
  // The parser refuses a file that one flag reads and another writes.
  PathUse use = PathUse::kNone;
};

struct Preset {
  std::string name;
  std::string expansion;  // Long flags and their values, separated by spaces.
};

// These throw Error unless all of `text` is such a number.
uint64_t parse_count(const std::string& text, uint64_t least = 0, uint64_t most = UINT32_MAX);
double parse_real(const std::string& text, double least, double most);

class Flags {
 public:
  // Heads the flags that follow, in the help.
  void group(std::string name) { group_ = std::move(name); }

  // The result is valid until the next flag is added.
  Flag& add(std::string names, std::string value, std::string help, Setter set);
  Flag& operand(std::string name, std::string help, std::string& target);
  Flag& operands(std::string name, std::string help, std::vector<std::string>& target);
  void toggle(std::string names, std::string help, bool& target);

  // Each of these also takes a std::optional target.
  template <class Target>
  Flag& text(std::string names, std::string value, std::string help, Target& target) {
    return add(std::move(names), std::move(value), std::move(help),
               [&target](const std::string& typed) { target = typed; });
  }
  template <class Target>
  void count(std::string names, std::string help, Target& target, uint64_t least = 0) {
    add(std::move(names), "N", std::move(help), [&target, least](const std::string& typed) {
      target = static_cast<uint32_t>(parse_count(typed, least));
    });
  }
  template <class Target>
  void real(std::string names, std::string help, Target& target, double least, double most) {
    add(std::move(names), "X", std::move(help), [&target, least, most](const std::string& typed) {
      target = parse_real(typed, least, most);
    });
  }
  // `table` is a constant array of Named values.
  template <class Table, class Target>
  void choice(std::string names, std::string help, const Table& table, Target& target) {
    std::string choices;
    for (const auto& entry : table) (choices += choices.empty() ? "" : "|") += entry.name;
    add(std::move(names), choices, std::move(help),
        [&table, &target, choices](const std::string& typed) {
          for (const auto& entry : table) {
            if (entry.name != typed) continue;
            target = entry.value;
            return;
          }
          throw Error("'{}' is not one of {}", typed, choices);
        });
  }
  template <class Target>
  void yes_or_no(std::string names, std::string help, Target& target) {
    choice(std::move(names), std::move(help), kYesOrNo, target);
  }

  // Flags given beside the preset win.
  void preset(std::string name, std::string expansion);

  const std::vector<Flag>& all() const { return flags_; }
  const std::vector<Preset>& presets() const { return presets_; }

 private:
  static constexpr std::array<Named<bool>, 2> kYesOrNo = {{{"yes", true}, {"no", false}}};

  std::vector<Flag> flags_;
  std::vector<Preset> presets_;
  std::string group_ = "Options";
};

}  // namespace thresher
