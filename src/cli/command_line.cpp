#include "cli/command_line.h"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <map>

#include "base/file.h"
#include "cli/completion.h"
#include "cli/help.h"
#include "cli/man_page.h"
#include "hadoop/packing.h"
#include "hadoop/task_context.h"

namespace thresher {
namespace {

using Values = std::map<const Flag*, std::vector<std::string>>;

ExitStatus print(std::string_view text) {
  File::standard_output().write(text);
  return ExitStatus::kDone;
}

// Adds the values that `arguments` give each flag, and returns the other arguments. CLI11 would
// take an operand such as "[draft]" for a list, so it sees only flags. Throws CLI::ParseError.
std::vector<std::string> parse_flags(const Flags& flags, std::vector<std::string> arguments,
                                     Values& values) {
  CLI::App parser;
  parser.allow_extras();
  for (const Flag& flag : flags.all()) {
    if (is_operand(flag)) continue;
    if (flag.value.empty()) {
      parser.add_flag_callback(flag.names, [&] { values[&flag] = {""}; });
      continue;
    }
    const auto store = [&](const CLI::results_t& typed) {
      values[&flag].assign(flag.repeats ? typed.begin() : typed.end() - 1, typed.end());
      return true;
    };
    parser.add_option(flag.names, store)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  std::ranges::reverse(arguments);
  parser.parse(arguments);
  return parser.remaining();
}

Values parse(const Flags& flags, const std::vector<std::string>& arguments) {
  Values values;
  auto operand = flags.all().begin();
  bool flags_ended = false;
  for (const std::string& word : parse_flags(flags, arguments, values)) {
    if (!flags_ended && word.size() > 1 && word[0] == '-') {
      if (word != "--") throw CLI::ValidationError("there is no option " + word);
      flags_ended = true;
      continue;
    }
    operand = std::find_if(operand, flags.all().end(), is_operand);
    if (operand == flags.all().end()) throw CLI::ValidationError("one argument too many: " + word);
    values[&*operand].push_back(word);
    if (!operand->repeats) ++operand;
  }
  for (const Flag& flag : flags.all()) {
    if (flag.required && !values.contains(&flag)) throw CLI::RequiredError(long_name(flag));
  }
  return values;
}

Values preset_values(const Flags& flags, const std::string& name) {
  std::string known;
  for (const Preset& preset : flags.presets()) {
    if (preset.name == name) {
      Values values;
      parse_flags(flags, CLI::detail::split_up(preset.expansion), values);
      return values;
    }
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

// A task reads its own copies of the client's files, and leaves their writing to the client.
void localise(Values& values, const TaskContext& task) {
  for (auto& [flag, typed] : values) {
    if (is_operand(*flag) || long_name(*flag) == "--output") continue;
    if (flag->use == PathUse::kRead) typed[0] = task.shipped(typed[0]);
    if (flag->use == PathUse::kWritten) typed[0] = "/dev/null";
  }
}

ExitStatus run_command(Invocation invocation) {
  const DeclaredCommand declared(invocation.words[0]);
  const Flags& flags = declared.flags;
  Values values;
  try {
    values = parse(flags, {invocation.words.begin() + 1, invocation.words.end()});
  } catch (const CLI::CallForHelp&) {
    return print(command_help(declared));
  } catch (const CLI::ParseError& error) {
    throw Error("{}; see 'thresher {} --help'", error.what(), declared.entry.name);
  }
  if (values.contains(declared.preset)) {
    values.merge(preset_values(flags, values[declared.preset][0]));
  }
  if (const TaskContext* const task = TaskContext::current()) {
    localise(values, *task);
  } else {
    refuse_overwriting_inputs(values);
  }
  for (const auto& [flag, typed] : values) {
    if (flag->use == PathUse::kRead && !is_operand(*flag))
      invocation.files_read.push_back(typed[0]);
  }
  apply(values);
  declared.command->invocation = std::move(invocation);
  return declared.command->run();
}

}  // namespace

ExitStatus run_command_line(std::span<char* const> arguments) {
  std::vector<std::string> words(arguments.begin(), arguments.end());
  if (words.empty()) throw Error("name a command\n\n{}", program_help());
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  const std::string& name = words[0];
  if (name == "--help" || name == "-h" || name == "help") return print(program_help());
  if (name == "--version") return print("thresher " THRESHER_VERSION "\n");
  if (name == "--complete") return print(completions(std::span(words).subspan(1)));
  if (name == "--man") {
    return print(words.size() == 1 ? program_man_page(THRESHER_VERSION)
                                   : command_man_page(DeclaredCommand(words[1]), THRESHER_VERSION));
  }
  if (name == "--task" && words.size() == 3) {
    run_hadoop_task(words[1], words[2], [](const TaskContext& task) {
      run_command(unarchived<Invocation>(task.plan.command));
    });
  }
  return run_command({.words = words, .on_terminal = isatty(STDOUT_FILENO) != 0});
}

}  // namespace thresher
