#include "live/watch_stream.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <unordered_set>

#include "formats/faults.h"
#include "live/order_parser.h"
#include "live/tally.h"

namespace thresher {
namespace {

using Clock = std::chrono::steady_clock;

class RecentIds {
 public:
  explicit RecentIds(Clock::duration window) : window_(window) {}

  // The indices of the ids that were first seen within the window.
  Buffer<uint32_t> repeats(const StringList& ids) {
    const Clock::time_point now = Clock::now();
    for (; !expiries_.empty() && expiries_.front().first <= now; expiries_.pop_front()) {
      ids_.erase(ids_.find(*expiries_.front().second));
    }
    Buffer<uint32_t> repeated;
    for (uint32_t index = 0; index < ids.size(); ++index) {
      if (ids[index].empty()) continue;
      const auto [id, is_new] = ids_.emplace(ids[index]);
      if (is_new) {
        expiries_.emplace_back(now + window_, &*id);
      } else {
        repeated.push_back(index);
      }
    }
    return repeated;
  }

 private:
  Clock::duration window_;
  std::unordered_set<std::string> ids_;
  std::deque<std::pair<Clock::time_point, const std::string*>> expiries_;
};

// Shared with the reading thread, which may outlive the call that started it.
struct Stream {
  Stream(const WatchOptions& options, WatchLog watch_log)
      : baskets(options.baskets),
        builder(options.baskets, options.dedupe.count() != 0),
        recent(options.dedupe),
        log(std::move(watch_log)) {}

  void read(Source& source) {
    while (const std::unique_ptr<Chunk> chunk = source.next(kMiB)) {
      for (Batch batch = chunk->next(); !batch.empty(); batch = chunk->next()) {
        const std::scoped_lock lock(mutex);
        if (ended) return;
        count(batch, *chunk);
      }
      const std::scoped_lock lock(mutex);
      if (ended) return;
      for (const std::string& reason : chunk->skip_reasons()) log("Skipped " + reason);
    }
  }

  void count(Batch batch, const Chunk& chunk) {
    builder.clear();
    for (size_t index = 0; index < batch.size(); ++index) {
      const Record& record = batch[index];
      const bool is_table =
          record.format == InputFormat::kCsv || record.format == InputFormat::kTsv;
      if (is_table && !record.is_list && !record.skipped && baskets.separator.empty()) {
        throw Error(
            "{}: a table with a row for each item does not show where an order ends; pass it "
            "through `thresher orders -`",
            chunk.place(index));
      }
      counts.unreadable += record.skipped ? 1 : 0;
      try {
        add_order(record, baskets, builder);
      } catch (const BadRecord& bad) {
        ++counts.unreadable;
        log(fmt::format("Skipped {}: {}", chunk.place(index), bad.what()));
      }
    }
    const Baskets built = builder.baskets();
    const Buffer<uint32_t> repeats =
        built.ids != nullptr ? recent.repeats(*built.ids) : Buffer<uint32_t>();
    tally.add(built, repeats);
    counts.duplicates += repeats.size();
    counts.orders = tally.orders();
  }

  std::mutex mutex;  // Over all that follows.
  std::condition_variable_any changed;
  BasketOptions baskets;
  BasketBuilder builder;
  RecentIds recent;
  WatchLog log;
  Tally tally;
  WatchCounts counts;
  bool ended = false;
  std::exception_ptr fault;
};

}  // namespace

WatchCounts watch_stream(std::unique_ptr<Source> source, const WatchOptions& options,
                         const WatchLog& log, const std::function<void(const PairTable&)>& publish,
                         const std::stop_token& stop) {
  const auto stream = std::make_shared<Stream>(options, log);
  std::thread([stream, source = std::move(source)] {
    std::exception_ptr fault;
    try {
      stream->read(*source);
    } catch (...) {
      fault = std::current_exception();
    }
    const std::scoped_lock lock(stream->mutex);
    stream->fault = fault;
    stream->ended = true;
    stream->changed.notify_all();
  }).detach();

  std::unique_lock lock(stream->mutex);
  WatchCounts& counts = stream->counts;
  try {
    for (uint64_t published = 0;;) {
      stream->changed.wait_for(lock, stop, options.every, [&] { return stream->ended; });
      const bool is_last = stream->ended = stream->ended || stop.stop_requested();
      const bool is_owed = is_last && counts.ticks == 0 && !stream->fault;
      if (std::exchange(published, counts.orders) != counts.orders || is_owed) {
        const Clock::time_point start = Clock::now();
        const PairTable table = stream->tally.table(options.pairs);
        lock.unlock();
        publish(table);
        lock.lock();
        counts.add_tick(Clock::now() - start);
      }
      if (is_last) break;
    }
  } catch (...) {
    if (!lock.owns_lock()) lock.lock();
    stream->ended = true;
    throw;
  }
  if (stream->fault) std::rethrow_exception(stream->fault);
  return counts;
}

}  // namespace thresher
