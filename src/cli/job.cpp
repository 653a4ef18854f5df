#include "cli/job.h"

#include "base/units.h"
#include "cli/terminal.h"
#include "cli/venues.h"
#include "text/analyser.h"

namespace thresher {
namespace {

// Clears the bar before rows reach the same terminal, and keeps it away from then on.
class TerminalResults final : public File {
 public:
  TerminalResults() : File(File::standard_output()) {}
  void write(std::string_view bytes) override {
    if (!bytes.empty()) end_progress();
    File::write(bytes);
  }
};

}  // namespace

Job::Job(const JobFlags& flags)
    : flags_(flags),
      local_(run_options(flags)),
      venue_(choose_venue(flags, local_)),
      stats_(flags.stats.empty() ? nullptr : &files_.add(flags.stats)) {}

File& Job::results() {
  if (File* const rows = venue_->rows()) return *rows;
  if (!flags_.prints_to_terminal()) return files_.add(output());
  static TerminalResults terminal;
  return terminal;
}

void Job::finish() {
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start_;
  if (stats_ != nullptr) {
    std::string json = "{\n";
    for (const auto& [name, total] : runner().totals()) {
      json += fmt::format("  \"{}\": {},\n", name, total);
    }
    stats_->write(json + fmt::format("  \"seconds\": {:.6f}\n}}\n", seconds.count()));
  }
  files_.commit();
  venue_->publish();
  const std::string text = summary(seconds.count());
  venue_->conclude(text);
  if (!flags_.quiet) print_message(text);
}

std::string Job::summary(double seconds) {
  const Counters& totals = runner().totals();
  std::string text;
  for (const std::string& line : venue_->describe()) text += line + '\n';
  if (const uint64_t skipped = totals[counter::kSkipped]; skipped != 0) {
    text += fmt::format("Skipped {} that could not be read:\n", format_count(skipped, "record"));
    for (const std::string& reason : venue_->skip_reasons()) text += "  " + reason + '\n';
  }
  if (const uint64_t dropped = totals[counter::kLongWords]; dropped != 0) {
    text += fmt::format("Dropped {} of over {} bytes\n", format_count(dropped, "word"),
                        Analyser::kLongestWord);
  }
  for (const std::string& line : notes_) text += line + '\n';

  text += fmt::format("{} ({})", format_count(totals[counter::kDocuments], record_noun),
                      format_size(totals[counter::kBytes]));
  for (const auto& [name, noun] :
       {std::pair(counter::kTokens, "token"), {counter::kTerms, "term"}}) {
    if (totals[name] != 0) text += ", " + format_count(totals[name], noun);
  }
  text += fmt::format(" in {:.2f} s", seconds);
  if (const uint64_t spilled = totals[counter::kSpilledBytes]; spilled != 0) {
    text += fmt::format("; spilled {}", format_size(spilled));
  }
  return text;
}

}  // namespace thresher
