#include "formats/json_splitter.h"

#include <array>
#include <bit>

#include "formats/byte_scan.h"
#include "formats/faults.h"

namespace thresher {
namespace {

constexpr size_t kBlock = 64;
constexpr std::string_view kSpace = " \t\r\n";

bool is_escaped(std::string_view text, size_t position) {
  size_t first = position;
  while (first > 0 && text[first - 1] == '\\') --first;
  return (position - first) % 2 == 1;
}

// Sets each bit that has an odd number of set bits at or below it.
uint64_t running_parity(uint64_t bits) {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

// Calls `visit` with the position of each bracket, brace and comma outside strings, for as long as
// it returns true.
template <class Visit>
void for_each_punctuation(std::string_view text, size_t start, Visit visit) {
  std::array<JsonMarks, 64> marks;
  uint64_t in_string = 0;  // All ones or all zeros.
  uint64_t after_backslash = 0;
  for (size_t index = 0, base = start; base < text.size(); ++index, base += kBlock) {
    if (index % marks.size() == 0)
      mark_json(text.substr(base, marks.size() * kBlock), marks.data());
    auto [quotes, backslashes, punctuation] = marks[index % marks.size()];
    for (uint64_t left = quotes & ((backslashes << 1) | after_backslash); left != 0;
         left &= left - 1) {
      const auto bit = static_cast<size_t>(std::countr_zero(left));
      if (is_escaped(text, base + bit)) quotes ^= uint64_t{1} << bit;
    }
    after_backslash = backslashes >> 63;
    const uint64_t strings = running_parity(quotes) ^ in_string;
    in_string = 0 - (strings >> 63);
    for (uint64_t left = punctuation & ~strings; left != 0; left &= left - 1) {
      if (!visit(base + static_cast<size_t>(std::countr_zero(left)))) return;
    }
  }
}

}  // namespace

void JsonSplitter::check_start(char first) {
  if (first == '[' || first == '{') return;
  throw DamagedData("a JSON file must start with [ or {{, not \"{}\"; see --input-format",
                    excerpt({&first, 1}));
}

size_t JsonSplitter::split_records(std::string_view text, size_t start, Buffer<Range>& records) {
  const auto add = [&](size_t end) {
    records.push_back({static_cast<uint32_t>(start), static_cast<uint32_t>(end)});
  };
  size_t depth = 0;
  for_each_punctuation(text, start, [&](size_t position) {
    const char mark = text[position];
    if (mark == '{' || mark == '[') {
      ++depth;
    } else if (depth > 0) {
      if (mark != ',' && --depth == 0 && state_ == State::kInObjects) {
        add(position + 1);
        start = position + 1;
      }
    } else if (mark == '}' || state_ == State::kInObjects) {
      throw DamagedData("the JSON has a stray '{}'", mark);
    } else {
      if (mark == ',' || text.find_first_not_of(kSpace, start) < position) add(position);
      start = position + 1;
      if (mark == ']') state_ = State::kAfterArray;
    }
    return state_ != State::kAfterArray;
  });
  return start;
}

size_t JsonSplitter::split(std::string_view text, bool last, Buffer<Range>& records) {
  records.clear();
  size_t done = 0;
  if (state_ == State::kStart) {
    done = text.find_first_not_of(kSpace);
    if (done == std::string_view::npos) return text.size();
    check_start(text[done]);
    state_ = text[done] == '[' ? State::kInArray : State::kInObjects;
    if (state_ == State::kInArray) ++done;
  }
  if (state_ != State::kAfterArray) done = split_records(text, done, records);
  const bool blank = text.find_first_not_of(kSpace, done) == std::string_view::npos;
  if (blank && state_ != State::kInArray) return text.size();
  // A fault is reported once the records before it are out of the way.
  if (done > 0) return done;
  if (state_ == State::kAfterArray) {
    throw DamagedData("more follows the JSON array; for a record a line, use --input-format jsonl");
  }
  if (last) throw DamagedData("the JSON is cut short, or a quote or bracket is not closed");
  return 0;
}

}  // namespace thresher
