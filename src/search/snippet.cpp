#include "search/snippet.h"

#include <algorithm>
#include <map>

namespace thresher {
namespace {

// How far an edge moves to fall between words. Chinese has no spaces to find.
constexpr uint32_t kLongestWord = 24;

bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// The first run of marks within `size` bytes that has the most leaves, and then the most marks.
ByteRange densest(std::span<const Mark> marks, uint32_t size) {
  ByteRange best{0, 0};
  std::pair<size_t, size_t> best_merit;
  std::map<uint32_t, size_t> counts;
  for (size_t first = 0, last = 0; last < marks.size(); ++last) {
    ++counts[marks[last].leaf];
    for (; first < last && marks[last].range.end - marks[first].range.begin > size; ++first) {
      if (--counts[marks[first].leaf] == 0) counts.erase(marks[first].leaf);
    }
    if (const std::pair merit(counts.size(), last - first); merit > best_merit) {
      best_merit = merit;
      best = {marks[first].range.begin, marks[last].range.end};
    }
  }
  return best;
}

// Moves `edge` toward `limit`: to a space if one is near, and else to the start of a character.
uint32_t snapped(std::string_view text, uint32_t edge, uint32_t limit) {
  if (edge == 0 || edge == text.size()) return edge;
  const uint32_t step = limit < edge ? UINT32_MAX : 1;
  for (uint32_t place = edge, moved = 0; moved < kLongestWord; place += step, ++moved) {
    if (place == limit || is_space(text[place])) return place;
  }
  while (edge != limit && (text[edge] & 0xC0) == 0x80) edge += step;
  return edge;
}

ByteRange passage_of(std::string_view text, std::span<const Mark> marks, uint32_t size) {
  const ByteRange core = densest(marks, size * 3 / 4);
  const uint32_t spare = size - std::min(size, core.size());
  const auto length = static_cast<uint32_t>(text.size());
  const uint32_t end = std::min(length, std::max(core.end + (spare * 2 / 3), size));
  const uint32_t begin = std::min(core.begin, end - std::min(end, size));
  return {snapped(text, begin, core.begin), snapped(text, end, core.end)};
}

}  // namespace

Snippet make_snippet(std::string_view text, std::span<const Mark> marks, uint32_t size) {
  const ByteRange passage = passage_of(text, marks, size);
  Snippet snippet;
  std::string& out = snippet.text;
  if (!std::ranges::all_of(text.substr(0, passage.begin), is_space)) out = "…";
  const size_t start = out.size();
  uint32_t place = passage.begin;
  const auto copy_until = [&](uint32_t end) {
    for (; place < end; ++place) {
      if (!is_space(text[place])) {
        out += text[place];
      } else if (out.size() != start && out.back() != ' ') {
        out += ' ';
      }
    }
    return static_cast<uint32_t>(out.size());
  };
  for (const ByteRange range : joined_ranges(marks)) {
    if (range.end <= passage.begin || range.begin >= passage.end) continue;
    const uint32_t begin = copy_until(range.begin);
    snippet.highlights.push_back({begin, copy_until(std::min(range.end, passage.end))});
  }
  copy_until(passage.end);
  if (out.ends_with(' ')) out.pop_back();
  for (ByteRange& range : snippet.highlights) {
    range.end = std::min(range.end, static_cast<uint32_t>(out.size()));
    range.begin = std::min(range.begin, range.end);
  }
  if (!std::ranges::all_of(text.substr(passage.end), is_space)) out += "…";
  return snippet;
}

std::string_view leading_characters(std::string_view text, size_t size) {
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  return text.substr(0, size);
}

}  // namespace thresher
