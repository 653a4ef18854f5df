#include "input.h"

#include <array>

#include "base/units.h"
#include "cli/classify_flags.h"
#include "cli/input_flags.h"
#include "column.h"
#include "formats/faults.h"
#include "formats/pool.h"
#include "input/open_files.h"
#include "options.h"
#include "pairs/basket_input.h"

namespace thresher::python {
namespace {

// About the bytes that a record takes beside its text, so that tiny records make short batches.
constexpr size_t kRecordCost = 128;
constexpr size_t kFieldCost = 16;
constexpr size_t kLightInput = 64 * kKiB;

enum Role : uint8_t { kText, kId, kLabel, kTitle, kUrl };
constexpr std::array<const char*, 5> kRoleNames = {"texts", "ids", "labels", "titles", "urls"};

// Copies of consecutive values. A worker makes records of them.
class CopiedChunk final : public Chunk {
 public:
  CopiedChunk(uint64_t first, uint64_t first_id, bool are_lines, Pool<Cells>& pool)
      : first_(first), first_id_(first_id), are_lines_(are_lines), pool_(pool) {
    cells_[kText] = pool.take();
    cells_[kText].clear();
  }
  ~CopiedChunk() override {
    const size_t memory = cells_[kText].bytes.memory();
    pool_.give(std::move(cells_[kText]), memory);
  }
  CopiedChunk(const CopiedChunk&) = delete;
  CopiedChunk& operator=(const CopiedChunk&) = delete;

  Cells& cells(size_t role) { return cells_[role]; }
  void end_record(bool is_list) { entries_.push_back({cells_[kText].size(), is_list}); }
  size_t records() const { return entries_.size(); }
  void set_stored_size(uint64_t size) { stored_size_ = size; }
  size_t weight() const {
    return std::max(largest_batch(),
                    (records() * kRecordCost) + (cells_[kText].size() * kFieldCost));
  }

  // As a file's opening would show that it is a table.
  bool has_delimiters() const {
    size_t lines = 0;
    for (const Entry& entry : entries_) {
      lines += static_cast<size_t>(!entry.is_list && cells_[kText][entry.end - 1].find_first_of(
                                                         ",;") != std::string_view::npos);
    }
    return 2 * lines > records();
  }

  uint64_t stored_size() const override { return stored_size_; }
  uint64_t largest_batch() const override {
    uint64_t size = 0;
    for (const Cells& cells : cells_) size += cells.bytes.size();
    return size;
  }
  std::string place(size_t index) const override {
    return fmt::format("document {}", first_ + index);
  }
  std::vector<std::string> skip_reasons() const override { return {}; }

  Batch next() override {
    if (!records_.empty()) return {};
    const bool has_ids = cells_[kId].size() != 0;
    for (size_t index = 0; index < records() && !has_ids; ++index) {
      cells_[kId].add_decimal(first_id_ + first_ + index);
    }
    fields_.reserve(cells_[kText].size() + cells_[kTitle].size());
    for (size_t index = 0, cell = 0; index < records(); ++index) {
      const std::string_view* const first_field = fields_.end();
      if (!name(kTitle, index).empty()) fields_.push_back(name(kTitle, index));
      for (; cell < entries_[index].end; ++cell) fields_.push_back(cells_[kText][cell]);
      records_.push_back({.id = name(kId, index),
                          .fields = {first_field, fields_.end()},
                          .title = name(kTitle, index),
                          .url = name(kUrl, index),
                          .label = name(kLabel, index),
                          .id_is_place = !has_ids,
                          .is_list = entries_[index].is_list,
                          .format = are_lines_ && !entries_[index].is_list ? InputFormat::kLines
                                                                           : InputFormat::kCsv});
      if (records_.back().text_size() > kMaxDocumentSize) {
        throw Error("{}: it is over the limit of {}", place(index), format_size(kMaxDocumentSize));
      }
    }
    return records_;
  }

 private:
  struct Entry {
    size_t end;  // Of its cells of text.
    bool is_list;
  };

  std::string_view name(Role role, size_t index) const {
    return cells_[role].size() == 0 ? std::string_view() : cells_[role][index];
  }

  uint64_t first_;
  uint64_t first_id_;
  bool are_lines_;
  Pool<Cells>& pool_;
  uint64_t stored_size_ = 0;
  std::array<Cells, kRoleNames.size()> cells_;
  Buffer<Entry> entries_;
  Buffer<std::string_view> fields_;
  Buffer<Record> records_;
};

std::unique_ptr<ValueColumn> open_column(nb::handle column) {
  if (column.is_none()) return nullptr;
  const auto is_set = [column](const char* name) { return nb::cast<bool>(column.attr(name)); };
  ColumnRules rules{
      .takes_integers = is_set("takes_integers"),
      .takes_lists = is_set("takes_lists"),
      .joins_words = is_set("joins_words"),
      .surrogates = is_set("keeps_surrogates") ? Surrogates::kKept : Surrogates::kReplaced,
      .convert = column.attr("convert")};
  const nb::object values = column.attr("values");
  return (is_set("is_arrow") ? arrow_column : iterable_column)(values, std::move(rules));
}

class ColumnSource final : public Source {
 public:
  ColumnSource(nb::handle input, std::optional<Call>& call)
      : call_(call),
        first_id_(nb::cast<uint64_t>(input.attr("first_id"))),
        are_lines_(nb::cast<bool>(input.attr("are_lines"))) {
    for (size_t role = 0; role < columns_.size(); ++role) {
      columns_[role] = open_column(input.attr(kRoleNames[role]));
    }
    size_ = columns_[kText]->size();
    waiting_ = read(kLightInput);
    if (are_lines_ && waiting_ && waiting_->has_delimiters()) {
      throw Error(
          "most baskets have a comma or semicolon; say what stands between their items, with "
          "--item-separator");
    }
  }

  bool has_read_all() const { return ended_; }

  std::optional<uint64_t> size() const override { return size_; }
  std::vector<std::string> describe() const override { return {}; }
  // The calling thread reads one chunk ahead, so that workers seldom wait for it.
  std::unique_ptr<Chunk> next(size_t bytes) override {
    const auto read_ahead = [this, bytes] {
      if (has_waiting_ || ended_) return;
      waiting_ = read(bytes);
      has_waiting_ = true;
    };
    if (delivered_all_) return nullptr;
    if (!has_waiting_) call_->with_python(read_ahead);
    std::unique_ptr<Chunk> chunk = std::move(waiting_);
    delivered_all_ = ended_;
    has_waiting_ = false;
    pool_.set_limit(delivered_all_ ? 0 : std::max(2 * bytes, 4 * kMiB));
    delivered_all_ ? pool_.clear() : call_->post(read_ahead);
    return chunk;
  }

 private:
  using Value = ValueColumn::Value;

  std::unique_ptr<CopiedChunk> read(size_t bytes) {
    ValueColumn& texts = *columns_[kText];
    const uint64_t size_before = texts.size_read();
    auto chunk = std::make_unique<CopiedChunk>(records_, first_id_, are_lines_, pool_);
    if (records_ != 0) chunk->cells(kText).bytes.reserve(bytes);
    while (!ended_ && chunk->weight() < bytes) {
      const Value value = texts.next(chunk->cells(kText));
      ended_ = value == Value::kEnd;
      for (size_t role = kId; role < columns_.size(); ++role) {
        if (columns_[role] && (columns_[role]->next(chunk->cells(role)) == Value::kEnd) != ended_) {
          throw Error("there are {} {} than documents", ended_ ? "more" : "fewer",
                      kRoleNames[role]);
        }
      }
      if (!ended_) chunk->end_record(value == Value::kList);
    }
    chunk->set_stored_size(texts.size_read() - size_before);
    records_ += chunk->records();
    return chunk->records() == 0 ? nullptr : std::move(chunk);
  }

  std::optional<Call>& call_;
  uint64_t first_id_;
  bool are_lines_;
  std::array<std::unique_ptr<ValueColumn>, kRoleNames.size()> columns_;
  std::optional<uint64_t> size_;
  Pool<Cells> pool_;
  uint64_t records_ = 0;
  bool delivered_all_ = false;

  // The calling thread may touch the other two while this is false, and workers while it is true.
  std::atomic<bool> has_waiting_ = true;
  std::unique_ptr<CopiedChunk> waiting_;
  bool ended_ = false;
};

InputOptions file_options(nb::handle input) {
  InputOptions options{.named_text_is_lines = nb::cast<bool>(input.attr("are_messages"))};
  Flags flags;
  (nb::cast<bool>(input.attr("are_labelled")) ? declare_labelled_input : declare_input)(flags,
                                                                                        options);
  set_flags(flags, input.attr("options"));
  for (const nb::handle path : input.attr("paths")) options.paths.emplace_back(bytes_in(path));
  return options;
}

}  // namespace

Input::Input(nb::handle input, nb::handle resources) {
  const bool has_files = nb::hasattr(input, "paths");
  if (!has_files) {
    auto columns = std::make_unique<ColumnSource>(input, call_);
    light_ = columns->has_read_all();
    source_ = std::move(columns);
  }
  options_ = call_.emplace(light_).run_options(resources);
  if (has_files) {
    const InputOptions files = file_options(input);
    call_->run([&] { source_ = open_files(files, {}, options_.threads); });
  }
}

Input::~Input() = default;

LocalRunner& Input::runner() {
  if (!runner_) runner_.emplace(options_).read_from(*source_);
  return *runner_;
}

nb::dict usual_names(bool baskets) {
  const InputOptions options = baskets ? basket_input() : InputOptions();
  const auto names = [](const FieldNames& field) {
    return make_list(field.usual.size(), [&](size_t index) { return to_str(field.usual[index]); });
  };
  nb::dict usual;
  usual["text"] = names(options.text_names);
  usual["id"] = names(options.id_names);
  usual["label"] = names(options.label_names);
  return usual;
}

void for_batches(Source& source, const std::function<void(Batch)>& visit) {
  while (const std::unique_ptr<Chunk> chunk = source.next(kMiB)) {
    for (Batch batch = chunk->next(); !batch.empty(); batch = chunk->next()) visit(batch);
  }
}

}  // namespace thresher::python
