#include "cli/job_flags.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/units.h"
#include "formats/ascii.h"

namespace thresher {
namespace {

constexpr auto kFormatByExtension = std::to_array<Named<RowFormat>>({
    {".csv", RowFormat::kCsv},
    {".jsonl", RowFormat::kJsonLines},
    {".ndjson", RowFormat::kJsonLines},
    {".jsonlines", RowFormat::kJsonLines},
    {".json", RowFormat::kJson},
    {".avro", RowFormat::kAvro},
    {".seq", RowFormat::kSequenceFile},
});

constexpr auto kOtherKinds = std::to_array<std::string_view>(
    {".gz", ".zst", ".bz2", ".xz", ".zip", ".npz", ".npy", ".mtx", ".parquet", ".xlsx", ".html"});

}  // namespace

void JobFlags::declare_rows(Flags& flags) {
  flags.group("Output");
  flags.text("-o,--output", "PATH", "Where the results go (default: standard output)", output).use =
      PathUse::kWritten;
  flags.choice("--format", "Default: by the extension of -o, else a table on a terminal, else TSV",
               kRowFormats, format);
}

void JobFlags::declare_resources(Flags& flags) {
  flags.group("Running");
  flags.count("--threads", "Default: the cores available", run.threads, 1);
  flags.add(
      "--memory", "SIZE",
      "A ceiling on resident memory, 128M or more (default: half of what is free, up to 4G)",
      [this](const std::string& size) { run.memory = std::max<uint64_t>(parse_size(size), 1); });
  flags.text("--temp-dir", "DIR", "Where to spill (default: TMPDIR, else /var/tmp)", run.temp_dir);
  flags.text("--stats", "FILE", "Write the job's counters as JSON", stats).use = PathUse::kWritten;
  flags.toggle("-q,--quiet", "No progress and no summary", quiet);
}

void JobFlags::declare_cluster(Flags& flags, const Invocation& started) {
  invocation = &started;
  flags.group("Hadoop");
  flags.toggle(
      "--hadoop",
      "Run on the cluster, where INPUT and -o are; a task has --memory (1G) and --threads (1)",
      hadoop);
  flags.count("--reducers", "Default: one for each 512M", reducers, 1);
  flags
      .add("-D,--define", "NAME=VALUE", "A setting for Hadoop; may be repeated",
           [this](const std::string& setting) {
             if (setting.find('=') == std::string::npos) {
               throw Error("'{}' is not NAME=VALUE", setting);
             }
             hadoop_settings.push_back(setting);
           })
      .repeats = true;
}

bool JobFlags::prints_to_terminal() const {
  return output == "-" && (hadoop ? invocation->on_terminal : isatty(STDOUT_FILENO) != 0);
}

std::string JobFlags::output_name() const {
  return output.substr(0, std::max<size_t>(output.find_last_not_of('/') + 1, 1));
}

std::string JobFlags::output_extension() const {
  return to_lower(std::filesystem::path(output_name()).extension().string());
}

RowFormat JobFlags::row_format(RowFormat on_terminal) const {
  if (format) return *format;
  const std::string extension = output_extension();
  for (const auto& [known, value] : kFormatByExtension) {
    if (known == extension) return value;
  }
  if (std::ranges::find(kOtherKinds, extension) != kOtherKinds.end()) {
    throw Error("{}: this command does not write {} files; use .tsv, .csv, .jsonl or --format",
                output, extension);
  }
  return prints_to_terminal() ? on_terminal : RowFormat::kTsv;
}

}  // namespace thresher
