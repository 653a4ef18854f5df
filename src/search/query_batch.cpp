#include "search/query_batch.h"

#include "formats/ascii.h"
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
      const std::string_view line = record.fields[0];
      const size_t tab = line.find('\t');
      if (tab == std::string_view::npos) {
        throw Error("{}: there is no tab; each line is an id, a tab and a query", record.id);
      }
      try {
        answer(line.substr(0, tab), line.substr(tab + 1), task);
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
  ResultForm form_;
  RowLayout layout_;
  SearchOptions options_;
  Searcher searcher_;
};

}  // namespace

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
