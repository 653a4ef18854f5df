#include "index/postings_writer.h"

#include <algorithm>

#include "output/decimals.h"
#include "output/escape.h"
#include "weights/term_counter.h"

namespace thresher {

using namespace std::string_view_literals;

PostingsForm::PostingsForm(PostingsLayout wanted, bool positions, RowFormat format)
    : layout(format == RowFormat::kTsv ? wanted : PostingsLayout::kRows),
      places(positions || wanted == PostingsLayout::kHadoopOffsets),
      rows{format,
           {{"term"}, {"id"}, {"count", ColumnType::kInteger}},
           layout == PostingsLayout::kRows} {
  const bool offsets = wanted == PostingsLayout::kHadoopOffsets;
  if (positions && (offsets || layout != PostingsLayout::kRows)) {
    throw Error("the layout {} has no room for --positions; add --layout rows",
                name_of(kPostingsLayouts, wanted));
  }
  if (places) rows.columns.push_back({offsets ? "offsets" : "positions", ColumnType::kIntegers});
}

PostingsWriter::PostingsWriter(const PostingsForm& form, Task& task)
    : form_(form), task_(task), out_(task.output(0)), rows_(form.rows, out_) {}

void PostingsWriter::begin_term(std::string_view term) {
  ++terms_;
  term_cell_ = rows_.encode(0, term);
  if (form_.layout == PostingsLayout::kRows) return;
  out_.append(term_cell_);
  out_.push_back('\t');
  first_entry_ = true;
}

void PostingsWriter::add(std::string_view id, uint64_t count, std::span<const uint32_t> places) {
  ++postings_;
  if (form_.layout == PostingsLayout::kRows) {
    rows_.encoded(term_cell_).text(id).integer(count);
    if (form_.places) rows_.integers(places);
    written(term_cell_.size() + id.size() + places.size());
  } else if (form_.layout == PostingsLayout::kHadoop) {
    ids_.push_back(id);
    counts_.push_back(count);
  } else {
    const std::string_view name = rows_.encode(1, id);
    for (const uint32_t offset : places) {
      if (!std::exchange(first_entry_, false)) out_.push_back(';');
      out_.append(name);
      out_.push_back('#');
      put_decimal(out_, offset);
      written(name.size());
    }
  }
}

void PostingsWriter::end_term() {
  if (form_.layout == PostingsLayout::kHadoop) write_sorted_counts();
  if (form_.layout != PostingsLayout::kRows) out_.push_back('\n');
}

void PostingsWriter::finish() {
  task_.counters().add(counter::kTerms, terms_);
  task_.counters().add(counter::kPostings, postings_);
}

void PostingsWriter::write_sorted_counts() {
  const auto write = [this](std::string_view id, uint64_t count, std::string_view end) {
    out_.push_back('<');
    put_tsv_text(out_, id);
    out_.push_back(',');
    put_decimal(out_, count);
    out_.append(end);
    written(id.size());
  };
  id_views_.resize(ids_.size());
  for (size_t index = 0; index < ids_.size(); ++index) id_views_[index] = ids_[index];
  uint64_t total = 0;
  for (const uint32_t index : sorter_.sort(id_views_)) {
    write(ids_[index], counts_[index], ">;"sv);
    total += counts_[index];
  }
  write("total", total, ">."sv);
  ids_.clear();
  counts_.clear();
}

// A line of the Hadoop layouts may be longer than memory, and TSV can be cut anywhere.
void PostingsWriter::written(size_t bytes) {
  unoffered_ += bytes + 8;
  if (unoffered_ < 32 * kKiB) return;
  unoffered_ = 0;
  task_.offer_output();
}

}  // namespace thresher
