// What can be wrong with input. Readers leave it to their callers to add the file's name.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/memory.h"

namespace thresher {

// One record cannot be read, but those after it can: what `--on-error skip` passes over.
class BadRecord : public Error {
 public:
  using Error::Error;
};

// Bytes that are wrong whatever follows them. Other DamagedData may merely be incomplete.
class Malformed : public DamagedData {
 public:
  using DamagedData::DamagedData;
};

inline constexpr size_t kMaxDocumentSize = kGiB;
inline constexpr int kMaxNesting = 1000;

inline constexpr const char* kTooLarge =
    "a document or block is over the limit of 1 GiB; split it into smaller ones";
inline constexpr const char* kTooDeep = "nesting is over the limit of 1,000 levels";

// The start of users' text, made safe to print on a terminal.
std::string excerpt(std::string_view text);

}  // namespace thresher
