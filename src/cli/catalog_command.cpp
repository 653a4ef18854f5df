#include <unistd.h>

#include <algorithm>
#include <optional>

#include "base/units.h"
#include "catalog/listing.h"
#include "cli/analysis_flags.h"
#include "cli/command.h"
#include "cli/input_flags.h"
#include "cli/job.h"
#include "cli/term_flags.h"
#include "report/catalog_page.h"

namespace thresher {
namespace {

enum class Form : uint8_t { kText, kJson, kPage, kRows };

struct Format {
  Form form;
  RowFormat rows = RowFormat::kTsv;
};

constexpr auto kFormats = std::to_array<Named<Format>>({
    {"text", {Form::kText}},
    {"json", {Form::kJson}},
    {"html", {Form::kPage}},
    {"table", {Form::kRows, RowFormat::kTable}},
    {"tsv", {Form::kRows, RowFormat::kTsv}},
    {"csv", {Form::kRows, RowFormat::kCsv}},
    {"jsonl", {Form::kRows, RowFormat::kJsonLines}},
    {"avro", {Form::kRows, RowFormat::kAvro}},
});

class CatalogCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_input(flags, input_);
    analysis_.declare(flags);
    declare_document_frequencies(flags, options_.limits);
    flags.group("Topics");
    flags.add("--branches", "N", "Subtopics of a topic, at most; from 2 to 64 (default 8)",
              bounded(options_.branches, 2, CatalogOptions::kMostBranches));
    flags.add("--depth", "N", "Levels of topics, at most; from 1 to 12 (default 6)",
              bounded(options_.depth, 1, CatalogOptions::kMostDepth));
    flags.count("--topic-size",
                "Divide a topic of more documents (default: twice the square root of all, or 10)",
                options_.topic_size, 1);
    flags.group("Output");
    flags
        .text("-o,--output", "PATH", "Where the catalogue goes (default: standard output)",
              job_.output)
        .use = PathUse::kWritten;
    flags.choice("--format", "Default: by the extension of -o, else text", kFormats, format_);
    flags.count("--documents", "List so many of a topic (default: all; 3 on a terminal)",
                documents_);
    job_.declare_resources(flags);
  }

  ExitStatus run() override {
    Job job(job_);
    const Format format = format_ ? *format_ : format_by_extension();
    options_.analysis = analysis_.options();
    input_.require_utf8 = reads_unicode(options_.analysis.tokenizer);
    job.read(input_);
    Sink& out = job.results();
    const Catalog catalog(job.runner(), options_);

    const uint64_t documents = documents_ ? *documents_ : usual_documents(format.form, catalog);
    if (format.form == Form::kText) write_catalog_text(catalog, documents, out);
    if (format.form == Form::kJson) write_catalog_json(catalog, documents, out);
    if (format.form == Form::kPage) write_catalog_page(catalog, documents, out);
    if (format.form == Form::kRows) write_catalog_rows(catalog, documents, format.rows, out);

    const size_t topics = catalog.topics().size() - 1;
    job.note(topics != 0 ? "Found " + format_count(topics, "topic")
                         : "Found no topics: the documents are too few (see --topic-size), too "
                           "alike, or share no terms");
    const auto is_cut = [documents](const Topic& topic) {
      return topic.leaf && topic.size > documents;
    };
    if (!documents_ && std::ranges::any_of(catalog.topics(), is_cut)) {
      job.note(fmt::format("Listed up to {} of each; --documents N lists more",
                           format_count(documents, "document")));
    }
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  static Setter bounded(uint32_t& target, uint32_t least, uint32_t most) {
    return [&target, least, most](const std::string& typed) {
      target = static_cast<uint32_t>(parse_count(typed, least, most));
    };
  }

  Format format_by_extension() const {
    const std::string extension = job_.output_extension();
    if (extension == ".html" || extension == ".htm") return {Form::kPage};
    const RowFormat rows = job_.row_format(RowFormat::kTsv);
    if (rows == RowFormat::kJson) return {Form::kJson};
    return {rows == RowFormat::kTsv && extension != ".tsv" ? Form::kText : Form::kRows, rows};
  }

  uint64_t usual_documents(Form form, const Catalog& catalog) const {
    if (form == Form::kPage) return documents_for_page(catalog);
    const bool terminal = job_.output == "-" && isatty(STDOUT_FILENO) != 0;
    return form == Form::kText && terminal ? 3 : UINT64_MAX;
  }

  InputOptions input_;
  AnalysisFlags analysis_{"auto"};
  JobFlags job_;
  CatalogOptions options_;
  std::optional<Format> format_;
  std::optional<uint32_t> documents_;
};

const Registration kCatalog({
    .place = 70,
    .name = "catalog",
    .summary = "A labelled topic tree over the documents",
    .examples = "thresher catalog articles/\n"
                "thresher catalog news.jsonl -o topics.html   # or .json\n"
                "thresher catalog tickets.csv --depth 1 --branches 12 -o topics.csv",
    .make = make_command<CatalogCommand>,
});

}  // namespace
}  // namespace thresher
