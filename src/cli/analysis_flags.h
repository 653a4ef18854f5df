#pragma once

#include <optional>
#include <string>

#include "cli/flags.h"
#include "text/analysis_options.h"

namespace thresher {

class AnalysisFlags {
 public:
  // What --stem and --stop-words are unless given: "none" or "auto".
  explicit AnalysisFlags(std::string fallback) : fallback_(std::move(fallback)) {}

  void declare(Flags& flags);

  // Reads the files that the flags name.
  AnalysisOptions options() const;
  // Throws Error if a flag was given that differs from `stored`, the settings of `path`.
  void require_same(const AnalysisOptions& stored, const std::string& path) const;

 private:
  AnalysisOptions applied_to(AnalysisOptions options) const;

  std::string fallback_;
  std::optional<Tokenizer> tokenizer_;
  std::optional<std::string> stem_;
  std::optional<std::string> stop_words_;
  std::optional<std::string> dictionary_;
};

}  // namespace thresher
