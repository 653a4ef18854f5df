// Runs the thresher command's own commands, so that their options and checks are written once.
#include <algorithm>

#include "bindings.h"
#include "cli/command_line.h"
#include "cli/host.h"
#include "input.h"
#include "options.h"
#include "table.h"

namespace thresher::python {
namespace {

class SinkFile final : public File {
 public:
  explicit SinkFile(Sink& sink) : File(-1, "the results"), sink_(sink) {}
  void write(std::string_view bytes) override { sink_.write(bytes); }

 private:
  Sink& sink_;
};

std::vector<std::string> command_line(const std::string& name, nb::handle options,
                                      nb::handle operands) {
  const auto entry = std::ranges::find(commands(), name, &CommandEntry::name);
  if (entry == commands().end()) throw Error("there is no command '{}'", name);
  const std::unique_ptr<Command> command = entry->make();
  Flags flags;
  command->declare(flags);
  std::vector<std::string> words = to_arguments(flags, options);
  words.insert(words.begin(), name);
  words.insert(words.end(), {"--quiet", "--"});
  for (const nb::handle operand : operands) words.emplace_back(bytes_in(operand));
  return words;
}

nb::tuple run_command(nb::handle name, nb::handle options, nb::handle operands, nb::handle records,
                      nb::handle resources, bool as_table) {
  std::vector<std::string> words = command_line(to_utf8(name), options, operands);
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) {
    // It would end the word, which might then name another document or file.
    if (word.find('\0') != std::string::npos) throw Error("an argument holds a null character");
    arguments.push_back(word.data());
  }

  // Even a few records can be much work for a command: it may have to merge a large index.
  std::optional<Input> input;
  Call own_call;
  if (!records.is_none()) input.emplace(records, resources);
  Call& call = input && !input->is_light() ? input->call() : own_call;
  TableSink table(call, input && records.attr("ids").is_none());
  ResultSink<char> bytes;
  SinkFile results(as_table ? static_cast<Sink&>(table) : bytes);
  std::string summary;
  Counters totals;
  call.run([&] {
    Host host;
    host.input = input ? &input->source() : nullptr;
    host.results = &results;
    host.progress = call.stop_check();
    run_command_line(arguments);
    summary = std::move(host.summary);
    totals = std::move(host.totals);
  });

  nb::dict counters;
  for (const auto& [counter, total] : totals) counters[to_str(counter)] = total;
  const nb::object result = as_table ? nb::object(table.take_columns())
                                     : to_bytes({bytes.values.data(), bytes.values.size()});
  return nb::make_tuple(result, counters, to_str(summary));
}

nb::list flag_names() {
  nb::list names;
  for (const CommandEntry& entry : commands()) {
    const std::unique_ptr<Command> command = entry.make();
    Flags flags;
    command->declare(flags);
    for (const Flag& flag : flags.all()) names.append(to_str(flag.names));
  }
  return names;
}

}  // namespace

void bind_commands(nb::module_& module) {
  using nb::arg;
  module.def("run_command", run_command, arg(), arg(), arg(), arg().none(), arg(), arg());
  module.def("flag_names", flag_names);
}

}  // namespace thresher::python
