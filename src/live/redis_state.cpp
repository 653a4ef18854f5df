#include "live/redis_state.h"

#include "base/hash_seed.h"

namespace thresher {
namespace {

// Scripts do not roll back, so each calls check() before its first write.
constexpr std::string_view kPrelude = R"lua(
local VERSION, LEASE = '1', 6000
local queue, state, batches, leases, log, totals, new_totals, seen, dead = unpack(KEYS, 1, 9)
local KINDS = {'list', 'hash', 'hash', 'hash', 'list', 'list', 'list', 'zset', 'list'}
local more = {unpack(KEYS, 10)}
local call = redis.call

local function kind(key) return call('TYPE', key).ok end
local function number(field) return tonumber(call('HGET', state, field)) or 0 end
local function refusal(text) return redis.error_reply('THRESHER ' .. text) end

local function now()
  local time = call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- Whether `token` may take over a lease: one of its own worker's, or one that has run out. A lease
-- that ends too far ahead was given before the clock was set back.
local function may_take(holder, deadline, token)
  local left = deadline - now()
  return holder:match('^[^:]*') == token:match('^[^:]*') or left <= 0 or left > LEASE
end

-- Over maxmemory, Redis refuses a script's first write if that could take memory, and no later one.
local function write_even_if_full() call('HDEL', state, '') end

local function has_state()
  return kind(state) == 'hash' and call('HEXISTS', state, 'thresher') == 1
end

local function wrong_kind(index)
  local found = kind(KEYS[index])
  if found == 'none' or found == KINDS[index] then return nil end
  return refusal('the key "' .. KEYS[index] .. '" holds a ' .. found .. ', not a ' .. KINDS[index])
end

local function check()
  if not has_state() then
    return redis.error_reply('NOSTATE "' .. state .. '" does not exist')
  end
  local version = call('HGET', state, 'thresher')
  if version ~= VERSION then
    return refusal('"' .. state .. '" has format version ' .. version ..
                   ', and this thresher reads version ' .. VERSION .. '; upgrade it')
  end
  for index = 1, #KINDS do
    local fault = wrong_kind(index)
    if fault then return fault end
  end
end

local function foreign(key)
  return refusal('the key "' .. key .. '" holds data that thresher did not write; ' ..
                 'move it, or give --replace to overwrite it')
end

local function check_published(key)
  local found = kind(key)
  if found == 'none' then return nil end
  if found == 'hash' and has_state() and call('HEXISTS', state, 'wrote:' .. key) == 1 then
    return nil
  end
  return foreign(key)
end
)lua";

constexpr std::string_view kOpen = R"lua(
local epoch, replace = ARGV[1], ARGV[2] == 'replace'
local fault = wrong_kind(1) or (has_state() and check())
if fault then return fault end
for _, key in ipairs(more) do
  if key == queue then return refusal('the queue cannot be "' .. key .. '", which is published') end
  fault = not replace and check_published(key)
  if fault then return fault end
end
if has_state() then return 0 end
for index = 2, #KINDS do
  if not replace and kind(KEYS[index]) ~= 'none' then return foreign(KEYS[index]) end
end
call('UNLINK', unpack(KEYS, 2, #KINDS))
return call('HSET', state, 'thresher', VERSION, 'epoch', epoch)
)lua";

}  // namespace

RedisState::RedisState(RedisUrl url, const RedisKeys& keys)
    : redis_(std::move(url)), keys_{keys.queue} {
  for (const char* name :
       {"state", "batches", "leases", "log", "totals", "draft:totals", "seen", "dead"}) {
    keys_.push_back(keys.own(name));
    if (keys_.back() == keys.queue) throw Error("the queue cannot be \"{}\"", keys.queue);
  }
  owner_ = fmt::format("{:016x}", random_bits());
}

void RedisState::open(std::span<const std::string> published, bool replace) {
  run(kOpen, RedisWords{new_token(), replace ? "replace" : "keep"}, published);
}

RedisReply RedisState::run(std::string_view script, std::span<const std::string_view> arguments,
                           std::span<const std::string> more_keys) {
  std::vector<std::string> keys = keys_;
  keys.insert(keys.end(), more_keys.begin(), more_keys.end());
  return redis_.run(kPrelude, script, keys, arguments);
}

std::string RedisState::new_token() { return fmt::format("{}:{}", owner_, ++tokens_); }

}  // namespace thresher
