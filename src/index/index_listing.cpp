#include "index/index_listing.h"

#include "index/key_merger.h"
#include "output/row_sink.h"

namespace thresher {
namespace {

// The ids of the first documents, as many as `memory` holds. Deleted ones are empty.
StringList load_ids(const IndexReader& index, size_t memory) {
  StringList ids;
  DocumentReader reader(index);
  for (const LiveSegment& live : index.segments()) {
    for (uint32_t document = 0; document < live.file.documents; ++document) {
      if (ids.memory() >= memory) return ids;
      const DocumentNumber number{static_cast<uint32_t>(ids.size())};
      const Names names = live.is_deleted(document) ? Names() : reader.names(number);
      live.segment->note_read(names.id.size() + names.title.size() + names.url.size());
      ids.push_back(names.id);
    }
  }
  return ids;
}

class RangeLister {
 public:
  RangeLister(const IndexReader& index, const StringList& ids, const PostingsForm& form, Task& task)
      : index_(index), ids_(ids), form_(form), writer_(form, task) {}

  void list(const KeyRange& range) {
    for (KeyMerger keys(index_.segments(), range); keys.next();) {
      if (!is_term(keys.key())) continue;
      begun_ = false;
      for (const KeyMerger::Holder& holder : keys.holders()) add(keys.key(), holder);
      if (begun_) writer_.end_term();
    }
    writer_.finish();
  }

 private:
  void add(std::string_view term, const KeyMerger::Holder& holder) {
    const LiveSegment& live = index_.segments()[holder.segment];
    const auto add_posting = [&](PostingsCursor& cursor, uint32_t index, uint32_t document,
                                 uint32_t /*rank*/) {
      if (!std::exchange(begun_, true)) writer_.begin_term(term);
      const auto number = static_cast<uint32_t>(index_.number_of(holder.segment, document));
      if (number >= ids_.size()) live.segment->note_read(kNameBlockSize);
      writer_.add(number < ids_.size()
                      ? ids_[number]
                      : Names::read(names_.record(live.segment->names(), document)).id,
                  cursor.count(index),
                  form_.places ? cursor.positions(index, room_) : std::span<uint32_t>());
    };
    live.segment->reading(
        [&] { live.for_postings(live.segment->postings(holder.entry), add_posting); });
  }

  const IndexReader& index_;
  const StringList& ids_;
  const PostingsForm& form_;
  StoreReader names_;
  PostingsWriter writer_;
  Buffer<uint32_t> room_;
  bool begun_ = false;
};

}  // namespace

void list_postings(Runner& runner, const IndexReader& index, const PostingsOptions& options,
                   RowFormat format, Sink& out) {
  if (options.layout == PostingsLayout::kHadoopOffsets) {
    throw Error("{}: an index keeps no offsets of lines; list them from its texts", index.folder());
  }
  const PostingsForm form(options.layout, options.positions, format);
  std::vector<KeyRange> ranges;
  StringList ids;
  if (options.terms.empty()) {
    ranges = key_ranges(index.segments());
    ids = load_ids(index, runner.free_memory() / 2);
  }
  for (const std::string& term :
       terms_of(options.terms, index.settings().analysis_by(HanUnits::kCharacters))) {
    ranges.push_back({term, term + '\0'});
  }
  const std::unique_ptr<RowSink> rows = make_row_sink(form.rows, out);
  const std::array<Sink*, 1> outputs = {rows.get()};
  runner.for_each(
      "writing", ranges.size(),
      [&](Task& task) { RangeLister(index, ids, form, task).list(ranges[task.number()]); },
      outputs);
  rows->finish();
  runner.totals().add(counter::kDocuments, index.documents());
  for (const LiveSegment& live : index.segments())
    runner.totals().add(counter::kBytes, live.file.bytes);
}

}  // namespace thresher
