#include "cli/man_page.h"

#include "base/take_until.h"
#include "formats/text_encoding.h"

namespace thresher {
namespace {

constexpr std::string_view kDescription = R"(.SH DESCRIPTION
.B thresher
weighs terms, builds and searches an index, finds keywords and topics, classifies text,
and finds items that are bought together.
It reads English, Russian and Chinese, uses every core, and keeps under a memory ceiling.
.PP
Input is files, folders or standard input:
text, HTML, lines, JSON, CSV, TSV, Avro or SequenceFiles, plain or compressed.
Results go to standard output, or with
.B \-o
to a file that appears whole or not at all.
A summary of how the input was read goes to standard error.
)";

constexpr std::string_view kProgramEnd = R"(.SH OPTIONS
.TP
.B \-h, \-\-help
List the commands. After a command, show its options and examples.
.TP
.B \-\-version
Print the version.
.TP
.BR \-\-man " [\fICOMMAND\fP]"
Print the source of this page, or of a command's.
.TP
.BI \-\-complete " WORD..."
List what the last word of a command line may become. The shells' completions call this.
.SH EXIT STATUS
0 when done, 1 if
.B search
found nothing, and 2 for an error or an interrupt.
.SH ENVIRONMENT
.TP
.B TMPDIR
Where a job spills what does not fit in memory, unless
.B \-\-temp\-dir
is given.
.TP
.B REDIS_URL
The server of
.BR "\-\-redis env" .
.TP
.B NO_COLOR
If not empty, matches are not shown in bold.
.SH SEE ALSO
The guides in
.IR share/doc/thresher ,
under the prefix of the installation.
)";

// Text that roff shows as it is, and that can be pasted back into a shell.
std::string escaped(std::string_view text) {
  std::string roff = text.starts_with('.') ? "\\&" : "";
  for (size_t next = 0; next < text.size();) {
    const int32_t character = decode_utf8_at(text, next);
    switch (character) {
      case '\\':
        roff += "\\e";
        break;
      case '-':
        roff += "\\-";
        break;
      case '\'':
        roff += "\\(aq";
        break;
      case '"':
        roff += "\\(dq";
        break;
      case '`':
        roff += "\\(ga";
        break;
      case '~':
        roff += "\\(ti";
        break;
      case '^':
        roff += "\\(ha";
        break;
      case '|':
        roff += "|\\:";
        break;  // A long list of choices may break here.
      default:
        roff += character < 0x80 ? std::string(1, static_cast<char>(character))
                                 : fmt::format("\\[u{:04X}]", character);
    }
  }
  return roff;
}

// Hyphenation is off, since it would break the names of flags.
std::string head(std::string_view page, std::string_view summary, std::string_view version) {
  return fmt::format(
      ".TH {0} 1 \"\" \"thresher {2}\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n{0} \\- {1}\n",
      escaped(page), escaped(summary), version);
}

std::string item(std::string_view term, std::string_view description) {
  return fmt::format(".TP\n.B {}\n{}\n", escaped(term), escaped(description));
}

}  // namespace

std::string program_man_page(std::string_view version) {
  std::string page = head("thresher", "mine text and orders by counting", version);
  page += ".SH SYNOPSIS\n.B thresher\nCOMMAND [OPTIONS]\n";
  page += kDescription;
  page += ".SH COMMANDS\n";
  for (const CommandEntry& entry : commands()) {
    page += fmt::format(".TP\n.BR thresher\\-{} (1)\n{}\n", entry.name, escaped(entry.summary));
  }
  return page += kProgramEnd;
}

std::string command_man_page(const DeclaredCommand& command, std::string_view version) {
  const CommandEntry& entry = command.entry;
  std::string page = head(fmt::format("thresher-{}", entry.name), entry.summary, version);
  page += fmt::format(".SH SYNOPSIS\n.B thresher {}\n{}\n.SH OPTIONS\n", entry.name,
                      escaped(command.synopsis()));
  for (const auto& [name, flags] : command.sections()) {
    if (!name.empty()) page += fmt::format(".SS {}\n", escaped(name));
    for (const Flag* const flag : flags) page += item(usage_of(*flag), flag->help);
  }
  if (command.preset != nullptr) page += ".SH PRESETS\nOptions beside a preset win.\n";
  for (const Preset& preset : command.flags.presets()) {
    page += item("--preset " + preset.name, preset.expansion);
  }
  page += ".SH EXAMPLES\n.EX\n";
  for (std::string_view lines = entry.examples; !lines.empty();) {
    page += escaped(take_until(lines, '\n')) + '\n';
  }
  return page + ".EE\n.SH SEE ALSO\n.BR thresher (1)\n";
}

}  // namespace thresher
