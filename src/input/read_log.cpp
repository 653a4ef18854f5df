#include "input/read_log.h"

#include <algorithm>

#include "base/archive.h"
#include "base/error.h"
#include "base/units.h"

namespace thresher {
namespace {

constexpr size_t kFew = 8;

constexpr auto kPassedOver = std::to_array<Named<PassedOver>>({
    {"binary file", PassedOver::kBinary},
    {"hidden file", PassedOver::kHidden},
    {"Hadoop marker", PassedOver::kHadoop},
    {"special file or folder link", PassedOver::kSpecial},
});

void add_to_few(std::set<std::string>& few, std::string name) {
  few.insert(std::move(name));
  if (few.size() > kFew) few.erase(std::prev(few.end()));
}

std::string list_of(const std::set<std::string>& few) {
  return comma_list(std::vector(few.begin(), few.end()));
}

bool has_fields(InputFormat format) {
  return !is_document(format) && format != InputFormat::kLines &&
         format != InputFormat::kSequenceFile;
}

}  // namespace

void ReadLog::pass_over(PassedOver reason, std::string name) {
  const std::scoped_lock lock(mutex_);
  ++passed_over_[reason].count;
  add_to_few(passed_over_[reason].notes, std::move(name));
}

void ReadLog::add_file(InputFormat format, uint64_t count) {
  const std::scoped_lock lock(mutex_);
  read_[format].count += count;
}

void ReadLog::add_detail(InputFormat format, std::string detail) {
  const std::scoped_lock lock(mutex_);
  add_to_few(read_[format].notes, std::move(detail));
}

void ReadLog::add_field(uint32_t slot, std::string name) {
  const std::scoped_lock lock(mutex_);
  add_to_few(fields_[slot], std::move(name));
}

void ReadLog::add_sample(size_t file, uint64_t number, std::string place,
                         std::vector<std::string> fields) {
  const std::scoped_lock lock(mutex_);
  if (std::pair(file, number) < sample_.position) {
    sample_ = {{file, number}, std::move(place), std::move(fields)};
  }
}

std::string ReadLog::bytes() const {
  const std::scoped_lock lock(mutex_);
  Bytes bytes;
  ArchiveWriter archive(bytes);
  const auto put_few = [&](const Few& few) { archive(std::vector(few.begin(), few.end())); };
  const auto put_files = [&](const auto& by_kind) {
    archive(by_kind.size());
    for (const auto& [kind, files] : by_kind) {
      archive(kind, files.count);
      put_few(files.notes);
    }
  };
  put_files(read_);
  put_files(passed_over_);
  for (const Few& names : fields_) put_few(names);
  archive(sample_.place, sample_.fields);
  return std::string(view(bytes));
}

void ReadLog::merge(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  ByteReader in(bytes);
  ArchiveReader archive(in);
  const auto merge_few = [&](Few& few) {
    std::vector<std::string> names;
    archive(names);
    for (std::string& name : names) add_to_few(few, std::move(name));
  };
  const auto merge_files = [&]<class Kind>(std::map<Kind, Files>& by_kind) {
    for (uint64_t left = in.varint(); left > 0; --left) {
      Files& files = by_kind[static_cast<Kind>(in.varint())];
      files.count += in.varint();
      merge_few(files.notes);
    }
  };
  merge_files(read_);
  merge_files(passed_over_);
  for (Few& names : fields_) merge_few(names);
  if (sample_.place.empty()) archive(sample_.place, sample_.fields);
}

void ReadLog::check_fields() const {
  const std::scoped_lock lock(mutex_);
  const auto plain =
      std::ranges::find_if(read_, [](const auto& entry) { return !has_fields(entry.first); });
  const bool sampled = !sample_.place.empty();
  const auto complain = [&](uint32_t slot) {
    throw Error("{}: {}", sample_.place, plan_.missing(slot, sample_.fields));
  };
  bool has_body = plain != read_.end();
  for (uint32_t slot = 0; slot < fields_.size(); ++slot) {
    const FieldSlot& wanted = plan_.slots()[slot];
    has_body |= wanted.is_body && !fields_[slot].empty();
    if (!wanted.requested || !fields_[slot].empty()) continue;
    if (sampled) complain(slot);
    if (plain != read_.end()) {
      throw Error("{} was given, but the input was read as {}, which has no fields; see {}",
                  wanted.names.option, name_of(kInputFormats, plain->first), "--input-format");
    }
  }
  if (sampled && !has_body) complain(plan_.slot_of(Role::kText));
}

std::string ReadLog::describe_fields() const {
  std::string text;
  std::string_view previous;
  for (size_t slot = 0; slot < fields_.size(); ++slot) {
    const FieldNames& names = plan_.slots()[slot].names;
    if (fields_[slot].empty() || names.option.empty()) continue;
    if (names.noun == previous) {
      text += ", ";
    } else {
      text += fmt::format("{}{} from ", text.empty() ? "" : "; ", names.noun);
    }
    text += list_of(fields_[slot]);
    previous = names.noun;
  }
  return text;
}

std::vector<std::string> ReadLog::describe() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> lines;
  for (const auto& [format, files] : read_) {
    std::string& line = lines.emplace_back(fmt::format(
        "read {} as {}", format_count(files.count, "file"), name_of(kInputFormats, format)));
    if (!files.notes.empty()) line += fmt::format(" ({})", list_of(files.notes));
    if (format == InputFormat::kText && files.count == 1 && read_.size() == 1) {
      line += ": one document; for a document a line, use --input-format lines";
    }
  }
  if (std::string fields = describe_fields(); !fields.empty()) lines.push_back(std::move(fields));
  for (const auto& [reason, files] : passed_over_) {
    lines.push_back(fmt::format("passed over {}: {}{}",
                                format_count(files.count, name_of(kPassedOver, reason)),
                                list_of(files.notes), files.count > kFew ? ", ..." : ""));
  }
  return lines;
}

}  // namespace thresher
