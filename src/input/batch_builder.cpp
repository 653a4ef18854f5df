#include "input/batch_builder.h"

#include <charconv>
#include <new>

#include "formats/byte_scan.h"
#include "formats/json_string.h"
#include "formats/text_encoding.h"
#include "formats/tidy_name.h"

namespace thresher {
namespace {

constexpr size_t kSkipReasons = 5;

}  // namespace

std::string encoding_fault(const InputOptions& options, char byte) {
  if (!options.encoding.empty()) {
    return fmt::format("the text is not valid {}; check --encoding", options.encoding);
  }
  return fmt::format(
      "the text is not UTF-8 (byte 0x{:02X}); name its encoding with --encoding, such as "
      "windows-1252, windows-1251 or gb18030",
      static_cast<uint8_t>(byte));
}

void BatchBuilder::start(size_t bytes, std::vector<std::string>& skip_reasons) {
  skip_reasons_ = &skip_reasons;
  bytes_ = bytes;
  text_.clear();
  field_ends_.clear();
  entries_.clear();
  names_.clear();
  names_.push_back("");
}

void BatchBuilder::begin_record(const InputFile& file, uint64_t number) {
  file_ = &file;
  new (entries_.extend(1))
      Entry{file.index, number, field_ends_.size(), {}, file.format, false, false};
}

void BatchBuilder::check_encoding(std::string_view value) const {
  const InputFormat format = file_->format;
  const bool parser_checked = format == InputFormat::kJsonLines || format == InputFormat::kJson;
  if (parser_checked || !options_.require_utf8 || is_utf8(value)) return;
  const size_t valid = utf8_prefix_size(value);
  const std::string fault = encoding_fault(options_, value[valid]);
  if (!is_document(format)) throw BadRecord(fault);
  throw BadRecord("line {}: {}", count_byte(value.substr(0, valid), '\n') + 1, fault);
}

void BatchBuilder::set_name(Role role, std::string_view value) {
  entries_.back().name(role) = static_cast<uint32_t>(names_.size());
  names_.push_back(value);
}

void BatchBuilder::put(Role role, std::string_view value) {
  if (role == Role::kText) {
    check_encoding(value);
    text_.append(value);
    field_ends_.push_back(text_.size());
    return;
  }
  if (role == Role::kLabel && options_.labels != LabelSource::kField) return;
  std::string room;
  if (role == Role::kLabel) value = tidy_name(value, room);
  if (value.empty()) return;
  if (entries_.back().name(role) == 0) {
    check_encoding(value);
    set_name(role, value);
  } else if (role == Role::kLabel) {
    throw BadRecord("the record has more than one {}", options_.label_names.noun);
  } else if (role == Role::kId && value != names_[entries_.back().name(role)]) {
    throw BadRecord(
        "the record has more than one {}; if it holds several records, give each an object of its "
        "own",
        options_.id_names.noun);
  }
}

void BatchBuilder::put_escaped(Role role, std::string_view json) {
  const size_t start = text_.size();
  append_unescaped(json, text_);
  if (role == Role::kText) {
    field_ends_.push_back(text_.size());
    return;
  }
  put(role, view(text_).substr(start));
  text_.resize(start);
}

void BatchBuilder::put_document(Bytes& text) {
  if (!text_.empty() || text.size() < bytes_) {
    put(Role::kText, view(text));
    return;
  }
  check_encoding(view(text));
  std::swap(text_, text);
  field_ends_.push_back(text_.size());
}

void BatchBuilder::set_default_id() {
  Entry& entry = entries_.back();
  if (is_document(entry.format)) {
    const bool whole_path = options_.file_ids == FileIds::kPath;
    set_name(Role::kId, whole_path ? file_->path : base_name(file_->path));
    return;
  }
  constexpr size_t kLongestSuffix = 21;
  place_id_.resize(file_->path.size() + kLongestSuffix);
  char* const start = place_id_.data();
  char* end = start + file_->path.copy(start, file_->path.size());
  *end++ = ':';
  end = std::to_chars(end, start + place_id_.size(), entry.number).ptr;
  set_name(Role::kId, {start, end});
  entry.id_is_place = true;
}

void BatchBuilder::end_record() {
  Entry& entry = entries_.back();
  if (entry.name(Role::kId) == 0) entry.name(Role::kId) = entry.name(Role::kUrl);
  if (entry.name(Role::kId) == 0) set_default_id();
  if (options_.labels == LabelSource::kNone) return;
  if (options_.labels != LabelSource::kField) {
    std::string room;
    set_name(Role::kLabel, tidy_name(file_->label, room));
    return;
  }
  if (entry.name(Role::kLabel) == 0) {
    throw BadRecord("the record has no {}; see {} and --label-from", options_.label_names.noun,
                    options_.label_names.option);
  }
}

void BatchBuilder::skip_record(std::string_view cause) {
  Entry& entry = entries_.back();
  std::string reason = fmt::format("{}: {}", file_->place(entry.number), cause);
  if (!options_.skip_errors) {
    throw Error("{} (--on-error skip goes on without such records{})", reason,
                file_->advice(options_));
  }
  if (skip_reasons_->size() < kSkipReasons) skip_reasons_->push_back(std::move(reason));
  field_ends_.resize(entry.first_field);
  text_.resize(field_ends_.empty() ? 0 : field_ends_.back());
  const uint32_t id = entry.name(Role::kId);
  entry.names = {};
  entry.name(Role::kId) = id;
  entry.skipped = true;
  if (id == 0) set_default_id();
}

Batch BatchBuilder::finish() {
  fields_.resize(field_ends_.size());
  for (size_t index = 0, begin = 0; index < fields_.size(); begin = field_ends_[index++]) {
    fields_[index] = {text_.data() + begin, field_ends_[index] - begin};
  }
  records_.resize(entries_.size());
  for (size_t index = 0; index < entries_.size(); ++index) {
    Entry& entry = entries_[index];
    const size_t end =
        index + 1 < entries_.size() ? entries_[index + 1].first_field : fields_.size();
    records_[index] = {.id = names_[entry.name(Role::kId)],
                       .fields = {fields_.data() + entry.first_field, end - entry.first_field},
                       .title = names_[entry.name(Role::kTitle)],
                       .url = names_[entry.name(Role::kUrl)],
                       .label = names_[entry.name(Role::kLabel)],
                       .id_is_place = entry.id_is_place,
                       .skipped = entry.skipped,
                       .is_list = entry.is_list,
                       .format = entry.format};
  }
  return records_;
}

std::string BatchBuilder::place(size_t index) const {
  return files_[entries_[index].file].place(entries_[index].number);
}

size_t BatchBuilder::memory() const {
  return text_.memory() + field_ends_.memory() + names_.memory() + entries_.memory() +
         fields_.memory() + records_.memory();
}

}  // namespace thresher
