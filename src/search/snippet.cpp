#include "search/snippet.h"

#include <algorithm>

#include "formats/ascii.h"

namespace thresher {
namespace {

// How far an edge moves to fall between words. Chinese has no spaces to find.
constexpr uint32_t kLongestWord = 24;

constexpr std::string_view kEllipsis = "…";

// The first run of marks within `size` bytes that has the most leaves, and then the most marks.
ByteRange densest(std::span<const Mark> marks, uint32_t size) {
  ByteRange best{0, 0};
  std::pair<size_t, size_t> best_merit;
  if (marks.empty()) return best;
  std::vector<uint32_t> counts(std::ranges::max(marks, {}, &Mark::leaf).leaf + 1);
  size_t leaves = 0;
  for (size_t first = 0, last = 0; last < marks.size(); ++last) {
    if (counts[marks[last].leaf]++ == 0) ++leaves;
    for (; first < last && marks[last].range.end - marks[first].range.begin > size; ++first) {
      if (--counts[marks[first].leaf] == 0) --leaves;
    }
    if (const std::pair merit(leaves, last - first); merit > best_merit) {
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
  if (!std::ranges::all_of(text.substr(0, passage.begin), is_space)) out = kEllipsis;
  auto used = static_cast<uint32_t>(out.size());
  out.reserve(used + passage.size() + kEllipsis.size());
  out.resize(used + passage.size());
  uint32_t place = passage.begin;
  bool after_space = true;
  // Without a branch for each byte: a space after a space is written, and then written over.
  const auto copy_until = [&, room = out.data()](uint32_t end) {
    uint32_t next = used;
    bool was_space = after_space;
    for (const char byte : text.substr(place, std::max(place, end) - place)) {
      const bool space = is_space(byte);
      room[next] = space ? ' ' : byte;
      next += static_cast<uint32_t>(!space) | static_cast<uint32_t>(!was_space);
      was_space = space;
    }
    place = std::max(place, end);
    after_space = was_space;
    return used = next;
  };
  for (const ByteRange range : joined_ranges(marks)) {
    if (range.end <= passage.begin || range.begin >= passage.end) continue;
    const uint32_t begin = copy_until(range.begin);
    snippet.highlights.push_back({begin, copy_until(std::min(range.end, passage.end))});
  }
  out.resize(copy_until(passage.end));
  if (out.ends_with(' ')) out.pop_back();
  for (ByteRange& range : snippet.highlights) {
    range.end = std::min(range.end, static_cast<uint32_t>(out.size()));
    range.begin = std::min(range.begin, range.end);
  }
  if (!std::ranges::all_of(text.substr(passage.end), is_space)) out += kEllipsis;
  return snippet;
}

std::string_view leading_characters(std::string_view text, size_t size) {
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  return text.substr(0, size);
}

}  // namespace thresher
