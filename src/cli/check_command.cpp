#include <array>
#include <filesystem>

#include "cli/checks.h"
#include "cli/command.h"
#include "cli/job.h"
#include "index/index_check.h"
#include "output/row_sink.h"
#include "output/row_writer.h"
#include "weights/tfidf_model.h"

namespace thresher {
namespace {

std::vector<std::pair<FileKind, ModelCheck::Describe>>& model_kinds() {
  static std::vector<std::pair<FileKind, ModelCheck::Describe>> kinds;
  return kinds;
}

Facts check_index(const std::string& folder) {
  const IndexReader index(folder);
  verify_index(index);
  uint64_t bytes = std::filesystem::file_size(manifest_path(folder));
  for (const LiveSegment& live : index.segments())
    bytes += live.file.bytes + (2 * FrameWriter::kHeaderSize);
  Facts facts = {{"kind", std::string(kManifestFile.description)},
                 {"documents", std::to_string(index.documents())},
                 {"deleted", std::to_string(index.number_limit() - index.documents())},
                 {"tokens", std::to_string(index.total_length())},
                 {"terms", std::to_string(count_terms(index))},
                 {"segments", std::to_string(index.segments().size())},
                 {"bytes", std::to_string(bytes)},
                 {"text", index.settings().stores_text ? "stored" : "not stored"}};
  add_analysis_facts(index.settings().analysis, facts);
  return facts;
}

Facts check_model(const std::string& path) {
  std::array<char, sizeof(uint64_t)> room{};
  const std::string_view start(room.data(), File::open(path).read_some(room));
  for (const auto& [kind, describe] : model_kinds()) {
    if (start.empty() || !kind.magic.starts_with(start)) continue;
    Facts facts = {{"kind", std::string(kind.description)}};
    describe(path, facts);
    return facts;
  }
  if (start == kManifestFile.magic || start == kSegmentFile.magic) {
    throw Error("{}: this is one file of an index; name its folder", path);
  }
  throw Error("{}: not a thresher index or model", path);
}

const ModelCheck kTfidfCheck(kTfidfModelFile, [](const std::string& path, Facts& facts) {
  const TfidfModel model(path);
  const auto& [analysis, ngrams, weighting] = model.settings();
  facts.insert(facts.end(), {{"documents", std::to_string(model.corpus().documents)},
                             {"tokens", std::to_string(model.corpus().tokens)},
                             {"terms", std::to_string(model.size())},
                             {"ngrams", fmt::format("{}-{}", ngrams.least, ngrams.most)},
                             {"tf", std::string(name_of(kTfs, weighting.tf))},
                             {"idf", std::string(name_of(kIdfs, weighting.idf))},
                             {"norm", std::string(name_of(kNorms, weighting.norm))}});
  add_analysis_facts(analysis, facts);
});

class CheckCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("PATH", "An index's folder or a model's file", path_).use = PathUse::kRead;
    job_.declare_rows(flags);
    job_.declare_resources(flags);
  }

  ExitStatus run() override {
    refuse_index_files(path_, {job_.output, job_.stats});
    const RowLayout layout{job_.row_format(), {{"property"}, {"value"}}};
    job_.quiet = true;
    Job job(job_);
    std::error_code unknown;
    Facts facts =
        std::filesystem::is_directory(path_, unknown) ? check_index(path_) : check_model(path_);
    facts.push_back({"status", "ok"});
    Bytes rows;
    RowWriter writer(layout, rows);
    for (const auto& [name, value] : facts) writer.text(name).text(value);
    const std::unique_ptr<RowSink> sink = make_row_sink(layout, job.results());
    sink->write(view(rows));
    sink->finish();
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  std::string path_;
  JobFlags job_;
};

const Registration kCheck({
    .place = 160,
    .name = "check",
    .summary = "Verify an index or model in full, and describe it",
    .examples = "thresher check articles.index",
    .make = make_command<CheckCommand>,
});

}  // namespace

ModelCheck::ModelCheck(const FileKind& kind, Describe describe) noexcept {
  model_kinds().emplace_back(kind, describe);
}

void add_analysis_facts(const AnalysisOptions& analysis, Facts& facts) {
  facts.insert(facts.end(), {{"tokenizer", std::string(name_of(kTokenizers, analysis.tokenizer))},
                             {"stem", analysis.stem},
                             {"stop_words", std::to_string(analysis.stop_words.size())},
                             {"dictionary", analysis.dictionary.empty() ? "none" : "its own"},
                             {"analysis_version", std::to_string(analysis.version)}});
}

}  // namespace thresher
