#include "live/live_counts.h"

#include "live/log_entry.h"

namespace thresher {
namespace {

constexpr std::string_view kHead = R"lua(
if not has_state() then return false end
local fault = check()
if fault then return fault end
local folded, logged, chunks = number('folded'), number('logged'), call('LLEN', totals)
if call('LLEN', log) ~= logged - folded or (folded > 0) ~= (chunks > 0) then
  return refusal('some of the counts in "' .. log .. '" or "' .. totals ..
                 '" were deleted or evicted; restore them, or delete all such keys to start again')
end
return {call('HGET', state, 'epoch'), folded, logged, number('log_bytes'), number('totals_bytes'),
        chunks}
)lua";

// Some elements of the log or the totals, or nothing if the log has since been folded.
constexpr std::string_view kPage = R"lua(
local epoch, folded, list = ARGV[1], tonumber(ARGV[2]), ARGV[3] == 'log' and log or totals
if not has_state() or call('HGET', state, 'epoch') ~= epoch or number('folded') ~= folded then
  return false
end
local page, bytes = {}, 0
for index = tonumber(ARGV[4]), tonumber(ARGV[5]) - 1 do
  local element = call('LINDEX', list, index)
  if not element then return false end
  page[#page + 1] = element
  bytes = bytes + #element
  if bytes >= 1000000 or #page == 500 then break end
end
return page
)lua";

}  // namespace

LiveCounts::LiveCounts(RedisUrl url, const RedisKeys& keys)
    : keys_(keys), state_(std::move(url), keys) {}

LiveCounts::Head LiveCounts::read_head() {
  const RedisReply head = state_.run(kHead, {});
  if (head.is_nil()) {
    throw RedisUnavailable(
        "{}: there are no counts under \"{}\"; start thresher watch, or check "
        "--queue and --prefix",
        state_.redis().url().name(), keys_.own(""));
  }
  const auto at = [&](size_t index) { return static_cast<uint64_t>(head[index].integer()); };
  return {std::string(head[0].text()), at(1), at(2), at(3), at(4), at(5)};
}

template <class Take>
bool LiveCounts::read_list(std::string_view list, uint64_t begin, uint64_t end, Take take) {
  while (begin < end) {
    const RedisReply page =
        state_.run(kPage, RedisWords{head_.epoch, std::to_string(head_.folded), list,
                                     std::to_string(begin), std::to_string(end)});
    if (page.is_nil()) return false;
    for (size_t index = 0; index < page.size(); ++index, ++begin) take(page[index].text());
  }
  return true;
}

// Returns false if a fold got in the way.
bool LiveCounts::catch_up() {
  const uint64_t connection = std::exchange(connection_, 0);
  const std::string epoch = std::exchange(head_, read_head()).epoch;
  if (connection != state_.redis().connections() || epoch != head_.epoch ||
      position_ < head_.folded || position_ > head_.logged) {
    changed_ = true;
    tally_ = {};
    const auto load = [this](std::string_view chunk) { tally_.load(chunk); };
    if (!read_list("totals", 0, head_.totals_chunks, load)) return false;
    tally_.end_load();
    position_ = head_.folded;
  }
  const bool is_done = read_list("log", position_ - head_.folded, head_.logged - head_.folded,
                                 [this](std::string_view entry) {
                                   add_log_entry(entry, tally_);
                                   ++position_;
                                   changed_ = true;
                                 });
  connection_ = state_.redis().connections();
  return is_done;
}

bool LiveCounts::refresh() {
  try {
    while (!catch_up()) {
    }
  } catch (const DamagedData& fault) {
    throw DamagedData("{}: under \"{}\": {}", state_.redis().url().name(), keys_.own(""),
                      fault.what());
  }
  return std::exchange(changed_, false);
}

// A fold rewrites the totals, so waiting for a log of their size keeps its cost per order constant.
bool LiveCounts::is_log_long() const {
  constexpr uint64_t kLeastBytes = 64 * kKiB;
  constexpr uint64_t kMostEntries = 10'000;
  return head_.log_bytes >= kLeastBytes + head_.totals_bytes ||
         head_.logged - head_.folded >= kMostEntries;
}

}  // namespace thresher
