#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/string_list.h"
#include "formats/faults.h"
#include "input/batch.h"
#include "input/field_plan.h"
#include "input/file_list.h"

namespace thresher {

// Gathers records of any format into a batch, and applies the rules that all formats share: ids,
// labels, valid UTF-8, and skipping. It copies what it is given. Not thread-safe.
class BatchBuilder {
 public:
  BatchBuilder(const InputOptions& options, const FileList& files)
      : options_(options), files_(files) {}

  // Starts a batch that is full at about `bytes`. The place and cause of each skipped record go to
  // `skip_reasons`, until that holds a few.
  void start(size_t bytes, std::vector<std::string>& skip_reasons);
  bool full() const {
    return !entries_.empty() &&
           (text_.size() >= bytes_ || names_.total_length() >= bytes_ ||
            (entries_.size() + (field_ends_.size() / 4)) * kRecordCost >= bytes_);
  }

  // Adds the record at line or record `number` of `file`, which `fill` describes through put(). If
  // that throws BadRecord, the record is skipped or an Error names its place.
  template <class Fill>
  void add(const InputFile& file, uint64_t number, Fill&& fill) {
    begin_record(file, number);
    try {
      fill();
      end_record();
    } catch (const BadRecord& fault) {
      skip_record(fault.what());
    }
  }
  // Each text is a further field. Of the other roles, the first value that is not empty counts.
  void put(Role role, std::string_view value);
  // As put(), for what append_unescaped() takes.
  void put_escaped(Role role, std::string_view json);
  void mark_list() { entries_.back().is_list = true; }
  // As put() for a text, but may exchange the buffer for another instead of copying it.
  void put_document(Bytes& text);
  // Throws BadRecord if the job needs UTF-8 and `value` is not. The put methods call it.
  void check_encoding(std::string_view value) const;

  // Valid until the next start().
  Batch finish();
  std::string place(size_t index) const;

  size_t memory() const;

 private:
  // About the bytes that a record takes beside its text, so that tiny records make short batches.
  static constexpr size_t kRecordCost = 128;

  struct Entry {
    size_t file;
    uint64_t number;
    size_t first_field;
    std::array<uint32_t, 5> names;  // By Role, positions in `names_`, whose first is empty.
    InputFormat format;
    bool id_is_place;
    bool skipped;
    bool is_list = false;

    uint32_t& name(Role role) { return names[static_cast<size_t>(role)]; }
  };

  void begin_record(const InputFile& file, uint64_t number);
  void end_record();
  void skip_record(std::string_view cause);
  void set_name(Role role, std::string_view value);
  void set_default_id();

  const InputOptions& options_;
  const FileList& files_;
  size_t bytes_ = 0;
  const InputFile* file_ = nullptr;  // Of the record being added.
  std::string place_id_;
  Bytes text_;
  Buffer<size_t> field_ends_;
  StringList names_;
  Buffer<Entry> entries_;
  Buffer<std::string_view> fields_;
  Buffer<Record> records_;
  std::vector<std::string>* skip_reasons_ = nullptr;
};

// The complaint about text that stops being UTF-8 at `byte`, after any conversion.
std::string encoding_fault(const InputOptions& options, char byte);

}  // namespace thresher
