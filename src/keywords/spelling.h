#pragma once

#include <string_view>

#include "base/buffer.h"
#include "base/string_list.h"

namespace thresher {

// Appends `text` with one space for each run of ASCII white space and controls.
void put_on_one_line(Bytes& out, std::string_view text);

// Finds the commonest of the ways in which something is written. Not thread-safe.
class SpellingVote {
 public:
  // `spelling` must stay valid until the vote is closed.
  void add(std::string_view spelling);
  // Appends the winner, on one line, and starts a new vote. Of equals, the first wins.
  void close(Bytes& out);

 private:
  std::string_view first_;
  size_t votes_for_first_ = 0;
  Buffer<std::string_view> others_;
  Bytes line_;
  StringList lines_;
  Buffer<uint32_t> order_;
};

}  // namespace thresher
