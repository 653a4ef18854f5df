#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "engine/stage.h"
#include "index/index_settings.h"
#include "index/segment_writer.h"

namespace thresher {

// Two records of one input have the same id.
class DuplicateId : public Error {
 public:
  using Records = std::array<uint64_t, 2>;  // Counted from zero, skipped ones too.

  // Names the records by their numbers, or by `places` if those are known.
  DuplicateId(std::string_view id, Records records, const std::array<std::string, 2>& places = {});

  const std::string& id() const { return id_; }
  Records records() const { return records_; }

 private:
  std::string id_;
  Records records_;
};

// Makes a segment of the runner's input, in a map stage and a reduce stage, and writes it to `out`.
// Skipped records are left out. Throws DuplicateId.
SegmentFile build_segment(Runner& runner, const IndexSettings& settings, Sink& out,
                          const std::string& scratch_folder);

}  // namespace thresher
