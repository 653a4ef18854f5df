#include "live/publisher.h"

#include <thread>

#include "live/pause.h"

namespace thresher {
namespace {

using std::chrono::milliseconds;

// As many as any layout has, so that whoever takes the lock clears those of the last holder.
constexpr size_t kDrafts = 4;
constexpr size_t kChunkFields = 2000;
constexpr size_t kChunkBytes = 256 * kKiB;

constexpr int64_t kLocked = 0;
constexpr int64_t kNothingNew = -1;

// Returns one of those, or the milliseconds to wait. After a slow tick, Redis gets as long a rest,
// up to a minute.
constexpr std::string_view kLock = R"lua(
local token, every, at_once, has_published = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]
local fault = check()
if fault then return fault end
local holder = call('HGET', state, 'lock')
if holder and not may_take(holder, number('lock_until'), token) then return 100 end

local is_current = has_published == 'yes' and call('HEXISTS', state, 'published') == 1 and
                   number('published') == number('logged')
for index = 5, #more do
  if call('HEXISTS', state, 'wrote:' .. more[index]) > call('EXISTS', more[index]) then
    is_current = false
  end
end
if is_current and not holder then return -1 end

local since, took = now() - number('tick_began'), number('tick_took')
local period = math.max(every, took + math.min(took, 60000))
if at_once == 'no' and not holder and since >= 0 and since < period then return period - since end
call('UNLINK', new_totals, unpack(more, 1, 4))
call('HSET', state, 'lock', token, 'lock_until', now() + LEASE, 'tick_began', now())
return 0
)lua";

// These take the token first, and return nothing if it does not hold the lock.
constexpr std::string_view kRenew = R"lua(
if call('HGET', state, 'lock') ~= ARGV[1] then return false end
write_even_if_full()
return call('HSET', state, 'lock_until', now() + LEASE)
)lua";

constexpr std::string_view kUnlock = R"lua(
if call('HGET', state, 'lock') ~= ARGV[1] then return false end
call('UNLINK', new_totals, unpack(more, 1, 4))
call('HSET', state, 'tick_took', math.max(now() - number('tick_began'), 0))
return call('HDEL', state, 'lock', 'lock_until')
)lua";

constexpr std::string_view kDraft = R"lua(
if call('HGET', state, 'lock') ~= ARGV[1] then return false end
return call('HSET', more[1], unpack(ARGV, 2))
)lua";

// The arguments after the first three are the drafts' lengths.
constexpr std::string_view kSwap = R"lua(
if call('HGET', state, 'lock') ~= ARGV[1] then return false end
local position, replace, hashes = ARGV[2], ARGV[3] == 'replace', #more - 4
for index = 1, hashes do
  if call('HLEN', more[index]) ~= tonumber(ARGV[3 + index]) then return false end
  local fault = not replace and check_published(more[4 + index])
  if fault then return fault end
end
for index = 1, hashes do
  local draft, key = more[index], more[4 + index]
  call('UNLINK', key)
  if call('EXISTS', draft) == 1 then
    call('RENAME', draft, key)
    call('HSET', state, 'wrote:' .. key, 1)
  else
    call('HDEL', state, 'wrote:' .. key)
  end
end
return call('HSET', state, 'published', position)
)lua";

constexpr std::string_view kSaveChunk = R"lua(
if call('HGET', state, 'lock') ~= ARGV[1] then return false end
return call('RPUSH', new_totals, ARGV[2])
)lua";

constexpr std::string_view kFold = R"lua(
if call('HGET', state, 'lock') ~= ARGV[1] then return false end
local position, log_bytes, chunks, bytes = tonumber(ARGV[2]), ARGV[3], tonumber(ARGV[4]), ARGV[5]
local fault = check()
if fault then return fault end
if call('LLEN', new_totals) ~= chunks then return false end
call('UNLINK', totals)
call('RENAME', new_totals, totals)
call('LTRIM', log, position - number('folded'), -1)
call('HINCRBY', state, 'log_bytes', '-' .. log_bytes)
return call('HSET', state, 'folded', position, 'totals_bytes', bytes)
)lua";

// Keeps the lock while it lives, however long the tick computes.
class Heartbeat {
 public:
  Heartbeat(const RedisUrl& url, const RedisKeys& keys, const std::string& token)
      : thread_([&](const std::stop_token& stop) {
          RedisState state(url, keys);
          while (pause(stop, milliseconds(1000))) {
            try {
              state.run(kRenew, RedisWords{token});
            } catch (const Error&) {
              continue;  // The tick meets the same fault, or finds that its lock is gone.
            }
          }
        }) {}

 private:
  std::jthread thread_;
};

}  // namespace

Publisher::Publisher(const RedisUrl& url, const WatchOptions& options)
    : options_(options), state_(url, options.keys), counts_(url, options.keys) {
  for (size_t draft = 1; draft <= kDrafts; ++draft) {
    keys_.push_back(options.keys.own(fmt::format("draft:{}", draft)));
  }
  for (std::string& key : published_keys(options.keys, options.layout)) {
    keys_.push_back(std::move(key));
  }
}

Publisher::Outcome Publisher::tick(bool at_once, const std::function<bool()>& abandon,
                                   WatchCounts& counts) {
  const auto start = std::chrono::steady_clock::now();
  abandon_ = &abandon;
  token_ = state_.new_token();
  const auto word = [](bool yes) { return yes ? "yes" : "no"; };
  const std::string every = std::to_string(options_.every.count());
  const int64_t status =
      state_.run(kLock, RedisWords{token_, every, word(at_once), word(has_published_)}, keys_)
          .integer();
  if (status == kNothingNew) return {true, options_.every};
  if (status != kLocked) return {false, milliseconds(status)};

  bool is_current = false;
  try {
    const Heartbeat heartbeat(state_.redis().url(), options_.keys, token_);
    counts_.refresh();
    if (counts_.is_log_long()) fold();
    publish();
    is_current = has_published_ = true;
  } catch (const Abandoned&) {
    is_current = false;
  } catch (const Error&) {
    state_.run(kUnlock, RedisWords{token_}, keys_);  // Redis may be full of our drafts.
    throw;
  }
  state_.run(kUnlock, RedisWords{token_}, keys_);
  if (is_current) counts.add_tick(std::chrono::steady_clock::now() - start);
  return {is_current, milliseconds(0)};
}

void Publisher::run_locked(std::string_view script, RedisWords arguments,
                           std::span<const std::string> keys) {
  arguments.insert(arguments.begin(), token_);
  if ((*abandon_)() || state_.run(script, arguments, keys).is_nil()) throw Abandoned();
}

void Publisher::fold() {
  uint64_t chunks = 0;
  uint64_t bytes = 0;
  counts_.tally().save([&](std::string_view chunk) {
    run_locked(kSaveChunk, {chunk});
    ++chunks;
    bytes += chunk.size();
  });
  run_locked(kFold, {std::to_string(counts_.position()), std::to_string(counts_.log_bytes()),
                     std::to_string(chunks), std::to_string(bytes)});
}

void Publisher::write_draft(size_t hash, StringList& fields) {
  if (fields.empty()) return;
  RedisWords words(fields.size());
  for (size_t index = 0; index < fields.size(); ++index) words[index] = fields[index];
  run_locked(kDraft, std::move(words), std::span(keys_).subspan(hash, 1));
  fields.clear();
}

void Publisher::publish() {
  std::array<StringList, kDrafts> chunks;
  std::array<uint64_t, kDrafts> lengths{};
  write_publication(counts_.tally(), options_.pairs, options_.layout,
                    [&](size_t hash, std::string_view field, std::string_view value) {
                      StringList& chunk = chunks[hash];
                      chunk.push_back(field);
                      chunk.push_back(value);
                      ++lengths[hash];
                      if (chunk.size() == 2 * kChunkFields || chunk.total_length() >= kChunkBytes) {
                        write_draft(hash, chunk);
                      }
                    });
  std::vector<std::string> arguments = {std::to_string(counts_.position()),
                                        options_.replace ? "replace" : "keep"};
  for (size_t hash = 0; hash < kDrafts; ++hash) {
    write_draft(hash, chunks[hash]);
    arguments.push_back(std::to_string(lengths[hash]));
  }
  run_locked(kSwap, {arguments.begin(), arguments.end()}, keys_);
}

}  // namespace thresher
