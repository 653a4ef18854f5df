#include "live/intake.h"

#include "base/encoding.h"
#include "base/units.h"
#include "formats/faults.h"
#include "live/log_entry.h"
#include "output/escape.h"

namespace thresher {
namespace {

// Even with every byte escaped, a dead letter must stay under the 512 MiB that Redis accepts.
constexpr size_t kLongestLetter = 64 * kMiB;

// Returns a batch as a MessagePack array of strings, or the number of batches that others hold.
constexpr std::string_view kClaim = R"lua(
local MOST_ORDERS, MOST_BYTES, MOST_FORGOTTEN = 2000, 1000000, 4000
local token = ARGV[1]
local fault = check()
if fault then return fault end

local forgotten = math.min(call('ZCOUNT', seen, '-inf', now()), MOST_FORGOTTEN)
if forgotten > 0 then call('ZREMRANGEBYRANK', seen, 0, forgotten - 1) end

local function file(batch)
  call('HSET', batches, token, batch)
  call('HSET', leases, token, now() + LEASE)
  return batch
end

local holders = call('HKEYS', batches)
for _, holder in ipairs(holders) do
  if may_take(holder, tonumber(call('HGET', leases, holder)) or 0, token) then
    local batch = call('HGET', batches, holder)
    call('HDEL', batches, holder)
    call('HDEL', leases, holder)
    return file(batch)
  end
end

-- Each step reads no more than would fit if all orders were as large as the largest so far.
local orders, count, bytes, largest, step = {}, 0, 0, 1, 4
while step > 0 do
  local page = call('LRANGE', queue, -count - step, -count - 1)
  for index = #page, 1, -1 do
    local size = #page[index]
    count, bytes = count + 1, bytes + size
    orders[count] = page[index]
    if size > largest then largest = size end
    if bytes >= MOST_BYTES then break end
  end
  if #page < step then break end
  step = math.min(4 * step, 256, MOST_ORDERS - count, math.floor((MOST_BYTES - bytes) / largest))
end
if count == 0 then return #holders end
local batch = cmsgpack.pack(orders)
call('LTRIM', queue, 0, -count - 1)
return file(batch)
)lua";

// The arguments after the first five are the orders' ids, and then the dead letters. Returns the
// number of duplicates, or nothing if the batch is no longer under the token.
constexpr std::string_view kCommit = R"lua(
local token, baskets, orders = ARGV[1], ARGV[2], tonumber(ARGV[3])
local window, ids = tonumber(ARGV[4]), tonumber(ARGV[5])
local fault = check()
if fault then return fault end
if call('HDEL', batches, token) == 0 then return false end
call('HDEL', leases, token)

local duplicates, time = {}, now()
local expiry = string.format('%d', time + window)
for index = 1, ids do
  local id = ARGV[5 + index]
  if id ~= '' and call('ZADD', seen, 'NX', expiry, id) == 0 then
    if tonumber(call('ZSCORE', seen, id)) > time then
      duplicates[#duplicates + 1] = struct.pack('<H', index - 1)
    else
      call('ZADD', seen, expiry, id)
    end
  end
end

if orders > #duplicates then
  local entry = struct.pack('<H', #duplicates) .. table.concat(duplicates) .. baskets
  call('RPUSH', log, entry)
  call('HINCRBY', state, 'logged', 1)
  call('HINCRBY', state, 'log_bytes', #entry)
  call('HINCRBY', state, 'orders', orders - #duplicates)
end
if #ARGV > 5 + ids then call('LPUSH', dead, unpack(ARGV, 6 + ids)) end
return #duplicates
)lua";

uint32_t big_endian_number(std::string_view bytes) {
  uint32_t number = 0;
  for (const char byte : bytes) number = (number << 8) | static_cast<uint8_t>(byte);
  return number;
}

// The length in the header of a MessagePack array or string.
uint32_t read_length(ByteReader& reader) {
  const auto tag = reader.fixed<uint8_t>();
  if (tag >= 0x90 && tag <= 0x9F) return tag & 0x0FU;
  if (tag >= 0xA0 && tag <= 0xBF) return tag & 0x1FU;
  if (tag == 0xD9) return reader.fixed<uint8_t>();
  if (tag == 0xDA || tag == 0xDC) return big_endian_number(reader.bytes(2));
  if (tag == 0xDB) return big_endian_number(reader.bytes(4));
  throw DamagedData("a claimed batch of orders is damaged");
}

void add_dead_letter(std::string_view order, std::string_view reason, StringList& letters) {
  Bytes letter;
  letter.append(std::string_view(R"({"reason":)"));
  put_json_string(letter, reason);
  letter.append(std::string_view(R"(,"order":)"));
  put_json_string(letter, order.substr(0, kLongestLetter));
  letter.push_back('}');
  letters.push_back(view(letter));
}

}  // namespace

Intake::Intake(const RedisUrl& url, const WatchOptions& options, const WatchLog& log)
    : options_(options),
      log_(log),
      state_(url, options.keys),
      parser_(options.input, options.baskets),
      builder_(options.baskets, options.dedupe.count() != 0) {}

void Intake::open() {
  state_.open(published_keys(options_.keys, options_.layout), options_.replace);
  if (!has_warned_) warn_of_settings();
  has_warned_ = true;
}

void Intake::warn_of_settings() {
  std::string info;
  try {
    info = state_.redis().call(RedisWords{"INFO"}).text();
  } catch (const RedisUnavailable&) {
    throw;
  } catch (const Error&) {
    return;  // This user may not ask.
  }
  const auto says = [&](std::string_view line) { return info.find(line) != std::string::npos; };
  if (says("aof_enabled:0")) {
    log_("Redis has `appendonly no`, so a restart of it loses recent orders and counts");
  }
  if (says("maxmemory_policy:allkeys") && !says("\nmaxmemory:0\r")) {
    log_("Redis may evict orders and counts when it is full; set `maxmemory-policy noeviction`");
  }
}

Intake::Outcome Intake::step(WatchCounts& counts) {
  // It stays unset if anything below fails, because a restarted Redis may have lost the state.
  if (!std::exchange(is_open_, false)) open();
  const std::string token = state_.new_token();
  const RedisReply claimed = state_.run(kClaim, RedisWords{token});
  if (!claimed.is_integer()) commit(token, claimed.text(), counts);
  is_open_ = true;
  if (!claimed.is_integer()) return Outcome::kCounted;
  return claimed.integer() == 0 ? Outcome::kDrained : Outcome::kOthersBusy;
}

void Intake::commit(std::string_view token, std::string_view batch, WatchCounts& counts) {
  builder_.clear();
  StringList letters;
  std::string first_reason;
  ByteReader reader(batch);
  for (uint32_t left = read_length(reader); left > 0; --left) {
    const std::string_view order = reader.bytes(read_length(reader));
    try {
      parser_.add(order, builder_);
    } catch (const BadRecord& fault) {
      if (letters.empty()) first_reason = fault.what();
      add_dead_letter(order, fault.what(), letters);
    }
  }

  const Baskets baskets = builder_.baskets();
  const Bytes entry = encode_baskets(baskets);
  const size_t ids = baskets.ids != nullptr ? baskets.size() : 0;
  const std::array numbers = {std::to_string(baskets.size()),
                              std::to_string(options_.dedupe.count()), std::to_string(ids)};
  RedisWords arguments = {token, view(entry), numbers[0], numbers[1], numbers[2]};
  for (size_t index = 0; index < ids; ++index) arguments.push_back((*baskets.ids)[index]);
  for (size_t index = 0; index < letters.size(); ++index) arguments.push_back(letters[index]);
  const RedisReply duplicates = state_.run(kCommit, arguments);
  if (duplicates.is_nil()) return;

  counts.duplicates += duplicates.integer();
  counts.orders += baskets.size() - duplicates.integer();
  counts.unreadable += letters.size();
  if (letters.empty()) return;
  log_(fmt::format("Moved {} to {}: {}", format_count(letters.size(), "unreadable order"),
                   options_.keys.own("dead"), first_reason));
}

}  // namespace thresher
