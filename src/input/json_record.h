#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "input/file_list.h"

namespace thresher {

struct DecodeSpace;

// Parses records that are JSON values, one after another in the same memory. Not thread-safe.
class JsonRecordParser {
 public:
  JsonRecordParser();
  ~JsonRecordParser();
  JsonRecordParser(const JsonRecordParser&) = delete;
  JsonRecordParser& operator=(const JsonRecordParser&) = delete;

  // Adds the record to the space's batch. StreamReader::kPadding bytes must follow `json`.
  void add(std::string_view json, const InputFile& file, uint64_t number, DecodeSpace& space);

  size_t memory() const { return charge_.size(); }

 private:
  struct State;
  void make_room(std::string_view json);

  std::unique_ptr<State> state_;
  MemoryCharge charge_;
};

}  // namespace thresher
