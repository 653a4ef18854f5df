// The flags that batch commands share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/flags.h"
#include "cli/invocation.h"
#include "engine/local_runner.h"
#include "output/row_format.h"

namespace thresher {

struct JobFlags {
  std::string output = "-";
  std::optional<RowFormat> format;
  RunOptions run;
  bool quiet = false;
  std::string stats;
  bool hadoop = false;
  std::vector<std::string> hadoop_settings;
  std::optional<uint32_t> reducers;
  const Invocation* invocation = nullptr;

  // -o and --format, for a command whose result is rows.
  void declare_rows(Flags& flags);
  // --threads, --memory, --temp-dir, --quiet and --stats.
  void declare_resources(Flags& flags);
  // --hadoop, -D and --reducers. `started` is the command's own member.
  void declare_cluster(Flags& flags, const Invocation& started);

  bool prints_to_terminal() const;
  // -o, less the slash with which a folder on a cluster may be typed.
  std::string output_name() const;
  // The extension of -o, with its dot and in lower case.
  std::string output_extension() const;
  // --format, else by that extension, else `on_terminal` there and TSV elsewhere. Throws Error for
  // an extension that promises something other than rows.
  RowFormat row_format(RowFormat on_terminal = RowFormat::kTable) const;
};

}  // namespace thresher
