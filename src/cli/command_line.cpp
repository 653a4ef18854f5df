#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <map>

#include "base/file.h"
#include "cli/help.h"

namespace thresher {
namespace {

using Values = std::map<const Flag*, std::vector<std::string>>;

std::string long_name(const Flag& flag) { return flag.names.substr(flag.names.find(',') + 1); }

ExitStatus print(std::string_view text) {
  File::standard_output().write(text);
  return ExitStatus::kDone;
}

// The values that `arguments` give each flag. Throws CLI::ParseError.
Values parse(const Flags& flags, std::vector<std::string> arguments, bool with_operands) {
  CLI::App parser;
  Values values;
  for (const Flag& flag : flags.all()) {
    const bool operand = !flag.names.starts_with('-');
    if (operand && !with_operands) continue;
    if (!operand && flag.value.empty()) {
      parser.add_flag_callback(flag.names, [&] { values[&flag] = {""}; });
      continue;
    }
    CLI::Option* const option = parser.add_option(flag.names, [&](const CLI::results_t& typed) {
      values[&flag].assign(flag.repeats ? typed.begin() : typed.end() - 1, typed.end());
      return true;
    });
    option->required(flag.required && with_operands);
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (operand && flag.repeats) option->expected(1, -1);
  }
  std::ranges::reverse(arguments);
  parser.parse(arguments);
  return values;
}

Values preset_values(const Flags& flags, const std::string& name) {
  std::string known;
  for (const Preset& preset : flags.presets()) {
    if (preset.name == name) return parse(flags, CLI::detail::split_up(preset.expansion), false);
    known += (known.empty() ? "" : "|") + preset.name;
  }
  throw Error("--preset: '{}' is not one of {}", name, known);
}

void refuse_overwriting_inputs(const Values& values) {
  for (const auto& [writer, outputs] : values) {
    for (const auto& [reader, inputs] : values) {
      if (writer->use != PathUse::kWritten || reader->use != PathUse::kRead) continue;
      std::error_code missing;
      if (std::filesystem::is_regular_file(outputs[0], missing) &&
          std::filesystem::equivalent(outputs[0], inputs[0], missing)) {
        throw Error("{}: {} would overwrite what {} reads; choose another name", outputs[0],
                    long_name(*writer), long_name(*reader));
      }
    }
  }
}

void apply(const Values& values) {
  for (const auto& [flag, typed] : values) {
    try {
      for (const std::string& value : typed) flag->set(value);
    } catch (const Error& error) {
      throw Error("{}: {}", long_name(*flag), error.what());
    }
  }
}

ExitStatus run_command(const CommandEntry& entry, const std::vector<std::string>& arguments) {
  const std::unique_ptr<Command> command = entry.make();
  Flags flags;
  command->declare(flags);
  const Flag* preset_flag = nullptr;
  if (!flags.presets().empty()) {
    flags.group("Options");
    preset_flag = &flags.add("--preset", "NAME", "A bundle of options; see below",
                             [](const std::string& /*name*/) {});
  }

  Values values;
  try {
    values = parse(flags, arguments, true);
  } catch (const CLI::CallForHelp&) {
    return print(command_help(entry, flags));
  } catch (const CLI::ParseError& error) {
    throw Error("{}; see 'thresher {} --help'", error.what(), entry.name);
  }
  if (values.contains(preset_flag)) values.merge(preset_values(flags, values[preset_flag][0]));
  refuse_overwriting_inputs(values);
  apply(values);
  return command->run();
}

}  // namespace

ExitStatus run_command_line(std::span<char* const> arguments) {
  std::vector<std::string> words(arguments.begin(), arguments.end());
  if (words.empty()) throw Error("name a command\n\n{}", program_help());
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  const std::string& name = words[0];
  if (name == "--help" || name == "-h" || name == "help") return print(program_help());
  if (name == "--version") return print("thresher " THRESHER_VERSION "\n");
  const auto entry = std::ranges::find(commands(), name, &CommandEntry::name);
  if (entry == commands().end())
    throw Error("there is no command '{}'; see 'thresher --help'", name);
  return run_command(*entry, {words.begin() + 1, words.end()});
}

}  // namespace thresher
