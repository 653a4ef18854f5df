#include "index/segment_builder.h"

#include <algorithm>

#include "formats/faults.h"
#include "index/batch_postings.h"
#include "index/placed_tokens.h"
#include "index/position_inverter.h"
#include "weights/term_blocks.h"
#include "weights/term_counter.h"

namespace thresher {
namespace {

// An id's payload.
struct IdPlace {
  IdEntry entry;  // With the document's number in its batch.
  uint32_t record;
};

// What a mapper shares of each batch. The job then makes the counts those of all earlier batches.
struct BatchCounts {
  Origin ids;
  uint64_t documents;
  uint64_t records;
};

struct Plan {
  const IndexSettings& settings;
  Shuffle& keys;
  Buffer<BatchCounts> batches;
  float pivot = 0;

  // A batch's terms have the origin after that of its ids.
  const BatchCounts& before(const Part& part) const {
    return batches[first_not(0, batches.size(),
                             [&](size_t batch) { return batches[batch].ids <= part.origin; }) -
                   1];
  }
};

class DocumentMapper final : public Mapper {
 public:
  explicit DocumentMapper(const Plan& plan)
      : plan_(plan), analyser_(plan.settings.analysis_by(HanUnits::kCharacters)) {}

  void map(Batch batch, Task& task) override {
    trim_vocabulary(analyser_, task);
    ids_.clear();
    id_places_.clear();
    lengths_.clear();
    for (const Record& record : batch) {
      if (record.skipped) continue;
      ids_.push_back(record.id);
      id_places_.push_back({{static_cast<uint32_t>(lengths_.size()), record.id_is_place},
                            static_cast<uint32_t>(&record - batch.data())});
      keep(record, task);
      lengths_.push_back(invert(record));
    }
    names_.end_run(task.output(kNamesOut));
    texts_.end_run(task.output(kTextsOut));
    task.output(kLengthsOut).append(bytes_of<uint32_t>(lengths_));
    task.offer_output();

    const Origin origin = task.new_origin();
    put_fixed(task.shared(), BatchCounts{origin, lengths_.size(), batch.size()});
    emit_ids(origin, task);
    emit_postings(task);
  }

 private:
  // Returns the document's length.
  uint32_t invert(const Record& record) {
    Vocabulary& vocabulary = analyser_.vocabulary();
    uint32_t length = 0;
    const auto add = [&](std::span<const TermId> terms, size_t stop_words) {
      length += static_cast<uint32_t>(terms.size() - stop_words);
      inverter_.add(terms);
    };
    for (const std::string_view& field : record.fields) {
      if (&field != record.fields.data()) add(std::array{vocabulary.intern(kFieldBreak)}, 1);
      if (!may_hold_han(field)) {
        analyser_.for_all_terms(field, add);
        continue;
      }
      for_placed_tokens(analyser_, field, room_, [&](std::span<const Token> tokens) {
        terms_.resize(tokens.size());
        std::ranges::transform(tokens, terms_.begin(), &Token::term);
        add(terms_, static_cast<size_t>(std::ranges::count_if(tokens, &Token::stop)));
      });
    }
    inverter_.end_document();
    return length;
  }

  void keep(const Record& record, Task& task) {
    record_.clear();
    Names{record.id, record.title, record.url}.put(record_);
    names_.add(view(record_), task.output(kNamesOut));
    if (plan_.settings.stores_text) texts_.add_strings(record.fields, task.output(kTextsOut));
  }

  void emit_ids(Origin origin, Task& task) {
    BlockBuilder block(origin);
    std::string key(kIdPrefix);
    for (const uint32_t document : sorter_.sort(ids_)) {
      const IdPlace& place = id_places_[document];
      put_varint(block.payload(), place.entry.pack());
      put_varint(block.payload(), place.record);
      key.resize(kIdPrefix.size());
      block.add(key.append(ids_[document]), 1);
    }
    task.emit(plan_.keys, std::move(block).finish());
  }

  void emit_postings(Task& task) {
    const PositionedBatch inverted = inverter_.finish(analyser_.vocabulary());
    uint64_t total_length = 0;
    for (const uint32_t length : lengths_) total_length += length;
    task.counters().add(counter::kTokens, total_length);
    analyser_.report(task.counters());

    constexpr size_t kAhead = 8;
    const std::span<const std::string_view> terms = inverted.counts.terms;
    const size_t usual_size = (4 * inverted.counts.postings.size()) + inverted.gaps.size();
    emit_terms(inverted.counts, task, plan_.keys, [&](size_t rank, Bytes& payload) {
      if (rank == 0) payload.reserve(std::min(usual_size, task.memory_share() / 4));
      // The terms' bytes lie all over the vocabulary.
      if (rank + kAhead < terms.size()) __builtin_prefetch(terms[rank + kAhead].data());
      postings_.put(inverted.counts.postings_of(rank), lengths_, inverted.gaps_of(rank), payload);
      return true;
    });
  }

  const Plan& plan_;
  Analyser analyser_;
  PositionInverter inverter_;
  BatchPostings postings_;
  StoreEncoder names_{kNameBlockSize};
  StoreEncoder texts_{kTextBlockSize};
  StringSorter sorter_;
  Buffer<std::string_view> ids_;
  Buffer<IdPlace> id_places_;
  Buffer<uint32_t> lengths_;
  Buffer<TermId> terms_;
  Buffer<Token> room_;
  Bytes record_;
};

class KeyReducer final : public Reducer {
 public:
  explicit KeyReducer(const Plan& plan) : plan_(plan) {}

  void reduce(Slice& slice, Task& task) override {
    PostingsEncoder encoder(plan_.pivot, task.output(kPostingsOut));
    Bytes& entries = task.output(kDictionaryOut);
    for (const Group& group : slice.groups()) {
      if (group.key.starts_with(kIdPrefix)) {
        put_id_entry(entries, group.key, id_entry(slice, group));
        continue;
      }
      for (const Part& part : group.parts) {
        postings_.encode(slice.payload(part), part.count,
                         static_cast<uint32_t>(plan_.before(part).documents), encoder);
        if (part.payload_size > kKiB) task.offer_output();
      }
      put_term_entry(entries, group.key, group.count, encoder.end_term());
    }
  }

 private:
  IdEntry id_entry(Slice& slice, const Group& group) const {
    const auto read = [&](const Part& part) {
      const BatchCounts& before = plan_.before(part);
      ByteReader reader(slice.payload(part));
      IdEntry entry = IdEntry::unpack(reader.varint());
      entry.document += static_cast<uint32_t>(before.documents);
      return std::pair(entry, before.records + reader.varint());
    };
    if (group.parts.size() > 1) {
      throw DuplicateId(group.key.substr(kIdPrefix.size()),
                        {read(group.parts[0]).second, read(group.parts[1]).second});
    }
    return read(group.parts[0]).first;
  }

  const Plan& plan_;
  BatchPostings postings_;
};

std::string duplicate_message(std::string_view id, DuplicateId::Records records,
                              const std::array<std::string, 2>& places) {
  const std::string both = places[1].empty()
                               ? fmt::format("records {} and {}", records[0] + 1, records[1] + 1)
                               : fmt::format("{} and {}", places[0], places[1]);
  return fmt::format("{} both have the id '{}'; remove one, or name another field with --id-field",
                     both, excerpt(id));
}

}  // namespace

DuplicateId::DuplicateId(std::string_view id, Records records,
                         const std::array<std::string, 2>& places)
    : Error(duplicate_message(id, records, places)), id_(id), records_(records) {}

SegmentFile build_segment(Runner& runner, const IndexSettings& settings, Sink& out,
                          const std::string& scratch_folder) {
  SegmentWriter writer(out, scratch_folder);
  const std::unique_ptr<Shuffle> keys = runner.make_shuffle();
  Plan plan{settings, *keys};
  const StageResult mapped = runner.map({.name = "inverting",
                                         .make_mapper = maker<DocumentMapper>(plan),
                                         .outputs = writer.document_outputs(),
                                         .expansion = 32,
                                         .feeds = keys.get()});
  BatchCounts total{};
  for (ByteReader reader(view(mapped.shared)); !reader.empty();) {
    const auto batch = reader.fixed<BatchCounts>();
    plan.batches.push_back({batch.ids, total.documents, total.records});
    total.documents += batch.documents;
    total.records += batch.records;
  }
  writer.end_documents(total.documents, mapped.counters[counter::kTokens]);
  plan.pivot = writer.pivot();
  runner.reduce(*keys, {.name = "writing",
                        .make_reducer = maker<KeyReducer>(plan),
                        .outputs = writer.key_outputs()});
  runner.totals().add(counter::kTerms, writer.terms());
  return writer.finish();
}

}  // namespace thresher
