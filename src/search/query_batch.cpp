#include "search/query_batch.h"

#include <algorithm>

#include "formats/ascii.h"
#include "formats/csv.h"
#include "input/field_plan.h"
#include "output/row_sink.h"

namespace thresher {
namespace {

class QueryMapper final : public Mapper {
 public:
  explicit QueryMapper(const SearchJob& job)
      : form_(job.form),
        layout_(form_.layout()),
        options_(form_.narrowed(job.options)),
        searcher_(job.index) {}

  void map(Batch batch, Task& task) override {
    for (const Record& record : batch) {
      if (record.fields.empty() || trimmed(record.fields[0]).empty()) continue;
      try {
        if (record.format == InputFormat::kLines) {
          answer_line(record.fields[0], task);
        } else {
          std::string query;
          for (const std::string_view field : record.fields) (query += field) += ' ';
          answer(record.id, query, task);
        }
      } catch (const DamagedData&) {
        throw;
      } catch (const Error& fault) {
        throw Error("{}: {}", record.id, fault.what());
      }
      task.offer_output();
    }
  }

  void answer(std::string_view id, std::string_view query, Task& task) {
    const SearchResults results = searcher_.search(query, options_);
    RowWriter rows(layout_, task.output(0));
    put_result_rows(form_, id, results, rows);
    task.counters().add(counter::kQueries, 1);
    task.counters().add(counter::kHits, results.count.value_or(results.hits.size()));
    task.counters().add(counter::kRankingNanoseconds, results.ranking_nanoseconds);
  }

 private:
  void answer_line(std::string_view line, Task& task) {
    const size_t tab = line.find('\t');
    if (tab == std::string_view::npos) {
      throw Error("there is no tab; each line is an id, a tab and a query");
    }
    // A query's quotes make a phrase, unless the file quotes even its ids.
    row_.read(line, {.delimiter = '\t', .quoting = line.starts_with('"')});
    const std::span<const std::string_view> cells = row_.cells();
    const std::string_view id = trimmed(cells[0]);
    const std::string_view query = cells.size() == 2 ? cells[1] : row_.text().substr(tab + 1);
    const bool is_header = is_among(names_.id_names, id) && is_among(names_.text_names, query);
    if (!is_header && !row_.is_blank()) answer(id, query, task);
  }

  static bool is_among(const FieldNames& names, std::string_view cell) {
    return std::ranges::any_of(names.usual, [folded = fold_name(cell)](const std::string& name) {
      return fold_name(name) == folded;
    });
  }

  const InputOptions names_ = query_input();
  CsvRow row_;
  ResultForm form_;
  RowLayout layout_;
  SearchOptions options_;
  Searcher searcher_;
};

}  // namespace

InputOptions query_input() {
  return {.read_titles = false,
          .text_names = {"query", "--text-field", {"query", "text", "question"}},
          .id_names = {"id", "--id-field", {"qid", "query_id", "id", "_id", "topic"}}};
}

void run_query(Runner& runner, const SearchJob& job, std::string_view query, Sink& out) {
  BytesSink held;  // So that a malformed query writes nothing, not even a header.
  runner.for_each(
      "searching", 1, [&](Task& task) { QueryMapper(job).answer("1", query, task); },
      std::array<Sink*, 1>{&held});
  const RowLayout layout = job.form.layout();
  const std::unique_ptr<RowSink> rows = make_row_sink(layout, out);
  rows->write(held.contents());
  rows->finish();
}

void run_queries(Runner& runner, const SearchJob& job, Sink& out) {
  const RowLayout layout = job.form.layout();
  const std::unique_ptr<RowSink> rows = make_row_sink(layout, out);
  // A query is much work for its bytes, so batches are as small as they come.
  runner.map({.name = "searching",
              .make_mapper = maker<QueryMapper>(job),
              .outputs = {rows.get()},
              .expansion = 64 * kKiB});
  rows->finish();
}

}  // namespace thresher
