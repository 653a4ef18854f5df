#include <unistd.h>

#include <cstdlib>

#include "base/units.h"
#include "cli/command.h"
#include "cli/input_flags.h"
#include "cli/job.h"
#include "cli/terminal.h"
#include "formats/ascii.h"
#include "input/file_list.h"
#include "search/query_batch.h"

namespace thresher {
namespace {

constexpr auto kOnOrOff = std::to_array<Named<bool>>({{"on", true}, {"off", false}});

constexpr auto kResultFormats = [] {
  std::array<Named<RowFormat>, kRowFormats.size() + 1> formats{};
  *std::ranges::copy(kRowFormats, formats.begin()).out = {"trec", RowFormat::kSpaced};
  return formats;
}();

constexpr auto kQueryFileFlags = std::to_array<std::string_view>(
    {"--text-field", "--id-field", "--header", "--encoding", "--on-error"});

class SearchCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("DIR", "The index", folder_);
    flags
        .operands("QUERY",
                  R"(Words, "a phrase", "near by"~3, +must, -not, AND OR NOT ( ), prefix*)", words_)
        .required = false;
    flags.group("Search");
    flags.count("-k,--top", "How many results (default 10)", options_.limit, 1);
    flags.count("--offset", "How many of the best to pass over first", options_.offset);
    flags.toggle("--count", "Give only the number of matches", count_);
    flags.toggle("--explain", "Add what each word gave to the score", explain_);
    flags.choice("--syntax", "Off takes the text as words only (the default with --queries)",
                 kOnOrOff, syntax_);
    flags.text("--queries", "FILE", "Run lines of an id, a tab and a query; or CSV or JSON",
               queries_);
    flags.real("--k1", "BM25: how much repeats count (default 1.2)", options_.bm25.k1, 0,
               Bm25Parameters::kGreatestK1);
    flags.real("--b", "BM25: how much length counts (default 0.75)", options_.bm25.b, 0, 1);
    Flags reading;
    declare_input(reading, input_);
    flags.group("The file of --queries");
    for (const Flag& flag : reading.all()) {
      if (std::ranges::count(kQueryFileFlags, flag.names) == 0) continue;
      flags.add(flag.names, flag.value, flag.help, flag.set).repeats = flag.repeats;
    }
    flags.group("Output");
    flags
        .text("-o,--output", "PATH", "Where the results go (default: standard output)", job_.output)
        .use = PathUse::kWritten;
    flags.choice("--format",
                 "Default: by the extension of -o, else a table on a terminal, else TSV",
                 kResultFormats, job_.format);
    job_.declare_resources(flags);
  }

  ExitStatus run() override {
    if (words_.empty() == queries_.empty()) throw Error("give either a QUERY or --queries FILE");
    refuse_index_files(folder_, {job_.output, job_.stats});
    const bool quiet = std::exchange(job_.quiet, true);
    const bool is_batch = !queries_.empty();
    options_.syntax = syntax_.value_or(!is_batch);
    if (!job_.format && job_.output_extension() == ".trec") job_.format = RowFormat::kSpaced;
    const SearchJob search{std::make_shared<const IndexReader>(folder_),
                           options_,
                           {job_.row_format(), is_batch, count_, explain_, shows_bold()}};
    Job job(job_);
    if (is_batch) {
      job.read(query_file());
      run_queries(job.runner(), search, job.results());
    } else {
      run_query(job.runner(), search, query(), job.results());
    }
    job.finish();

    const Counters& totals = job.runner().totals();
    if (!quiet) print_message(summary(totals, search.index->documents()));
    return totals[counter::kHits] == 0 ? ExitStatus::kNothingFound : ExitStatus::kDone;
  }

 private:
  InputOptions query_file() const {
    InputOptions input = input_;
    input.paths = {queries_};
    const std::string name = to_lower(base_name(queries_));
    const auto says = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    if (!says(".csv") && !says(".json") && !says(".ndjson")) {
      const bool has_columns =
          !input.text_fields.empty() || !input.id_field.empty() || input.header;
      input.format = has_columns ? InputFormat::kTsv : InputFormat::kLines;
    }
    if (input.id_field.empty() && input.header == false) input.id_field = "1";
    return input;
  }

  std::string query() const {
    std::string text = words_[0];
    for (const std::string& word : std::span(words_).subspan(1)) (text += ' ') += word;
    return text;
  }

  bool shows_bold() const {
    const char* const plain = std::getenv("NO_COLOR");
    return job_.output == "-" && isatty(STDOUT_FILENO) != 0 && (plain == nullptr || *plain == '\0');
  }

  static std::string summary(const Counters& totals, uint64_t documents) {
    const uint64_t queries = totals[counter::kQueries];
    return fmt::format("{}{} from {}, ranked in {:.2f} ms",
                       format_count(totals[counter::kHits], "result"),
                       queries == 1 ? "" : fmt::format(" of {} queries", format_count(queries)),
                       format_count(documents, "document"),
                       static_cast<double>(totals[counter::kRankingNanoseconds]) / 1e6);
  }

  std::string folder_;
  std::vector<std::string> words_;
  std::string queries_;
  InputOptions input_ = query_input();
  std::optional<bool> syntax_;
  bool count_ = false;
  bool explain_ = false;
  SearchOptions options_;
  JobFlags job_;
};

const Registration kSearch({
    .place = 50,
    .name = "search",
    .summary = "Ranked search of an index",
    .examples = "thresher search articles.index '\"winter wheat\" +harvest -barley'\n"
                "thresher search articles.index --queries topics.tsv -k 1000 --format trec",
    .make = make_command<SearchCommand>,
});

}  // namespace
}  // namespace thresher
