#include "keywords/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace thresher {

void put_on_one_line(Bytes& out, std::string_view text) {
  char* next = out.extend(text.size());
  bool after_space = true;
  for (const char byte : text) {
    const bool space = static_cast<unsigned char>(byte) <= ' ';
    *next = space ? ' ' : byte;
    next += static_cast<int>(!space || !after_space);
    after_space = space;
  }
  out.truncate(next);
}

void SpellingVote::add(std::string_view spelling) {
  if (votes_for_first_ == 0) first_ = spelling;
  if (spelling == first_) {
    ++votes_for_first_;
  } else {
    others_.push_back(spelling);
  }
}

void SpellingVote::close(Bytes& out) {
  const size_t votes_for_first = std::exchange(votes_for_first_, 0);
  if (votes_for_first >= others_.size()) {
    others_.clear();
    put_on_one_line(out, first_);
    return;
  }

  lines_.clear();
  for (size_t index = 0; index <= others_.size(); ++index) {
    line_.clear();
    put_on_one_line(line_, index == 0 ? first_ : others_[index - 1]);
    lines_.push_back(view(line_));
  }
  others_.clear();
  order_.resize(lines_.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, {}, [this](uint32_t line) { return std::pair(lines_[line], line); });

  uint32_t winner = 0;
  size_t most = 0;
  for (size_t begin = 0, end = 0; begin < order_.size(); begin = end) {
    const uint32_t line = order_[begin];
    while (end < order_.size() && lines_[order_[end]] == lines_[line]) ++end;
    const size_t votes = end - begin + (line == 0 ? votes_for_first - 1 : 0);
    if (votes > most || (votes == most && line < winner)) {
      winner = line;
      most = votes;
    }
  }
  out.append(lines_[winner]);
}

}  // namespace thresher
