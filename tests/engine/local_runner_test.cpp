#include "engine/local_runner.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace thresher {
namespace {

struct Entry {
  std::string key;
  uint64_t task;
  std::string payload;
};

// Every task has the key "hot", and some have keys longer than a page.
std::vector<Entry> entries_of(uint64_t task, size_t count, size_t hot_size) {
  std::mt19937 random(task);
  std::vector<Entry> entries = {{"hot", task, std::string(hot_size, static_cast<char>(task))}};
  for (size_t left = random() % count; left > 0; --left) {
    const std::string prefix(random() % 500 == 0 ? 20'000 : 0, '5');
    entries.push_back({prefix + std::to_string(random() % 5000), task, std::to_string(random())});
  }
  std::ranges::sort(entries, {}, &Entry::key);
  return entries;
}

std::string line_of(std::string_view key, uint64_t task, std::string_view payload) {
  return fmt::format("{} {} {}\n", key, task, std::hash<std::string_view>()(payload));
}

class Printer final : public Reducer {
 public:
  void reduce(Slice& slice, Task& task) override {
    for (const Group& group : slice.groups()) {
      EXPECT_EQ(group.count, 2 * group.parts.size());
      for (const Part& part : group.parts) {
        task.output(0).append(
            line_of(group.key, static_cast<uint64_t>(part.origin), slice.payload(part)));
      }
      task.offer_output();
    }
    task.counters().add("groups", slice.groups().size());
  }
};

// Shuffles, compares the outcome with a map's, and returns the bytes spilled.
uint64_t check_shuffle(size_t threads, uint64_t tasks, size_t count, size_t hot_size) {
  LocalRunner runner({.threads = threads, .memory = 128 * kMiB, .temp_dir = testing::TempDir()});
  const std::unique_ptr<Shuffle> shuffle = runner.make_shuffle();
  const auto emit = [&](Task& task) {
    BlockBuilder block(Origin{task.number()});
    for (const Entry& entry : entries_of(task.number(), count, hot_size)) {
      block.payload().append(entry.payload);
      block.add(entry.key, 2);
    }
    task.emit(*shuffle, std::move(block).finish());
  };
  runner.for_each("emitting", tasks, emit, {});
  BytesSink printed;
  const StageResult result =
      runner.reduce(*shuffle, {.make_reducer = maker<Printer>(), .outputs = {&printed}});

  std::map<std::string, std::string> lines;
  for (uint64_t task = 0; task < tasks; ++task) {
    for (const Entry& entry : entries_of(task, count, hot_size)) {
      lines[entry.key] += line_of(entry.key, task, entry.payload);
    }
  }
  std::string expected;
  for (const auto& [key, text] : lines) expected += text;
  EXPECT_TRUE(printed.contents() == expected);
  EXPECT_EQ(result.counters["groups"], lines.size());
  return runner.totals()[counter::kSpilledBytes];
}

TEST(LocalRunner, GroupsInMemory) {
  for (const size_t threads : {1, 2, 8}) EXPECT_EQ(check_shuffle(threads, 12, 3000, 10), 0);
}

TEST(LocalRunner, MergesInRoundsWhenManyBlocksOverlap) { check_shuffle(2, 2500, 20, 10); }

TEST(LocalRunner, StreamsAKeyThatIsLargerThanMemory) {
  EXPECT_GT(check_shuffle(2, 1200, 20, 120 * kKiB), 128 * kMiB);
}

TEST(LocalRunner, OrdersOutputAndSharedBytesByTask) {
  LocalRunner runner({.threads = 4});
  BytesSink out;
  const std::array<Sink*, 1> outputs = {&out};
  const auto write = [](Task& task) {
    if (task.number() % 3 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    task.output(0).push_back(static_cast<char>('a' + task.number()));
    task.shared().push_back(static_cast<char>('A' + task.number()));
  };
  const StageResult result = runner.for_each("writing", 10, write, outputs);
  EXPECT_EQ(out.contents(), "abcdefghij");
  EXPECT_EQ(view(result.shared), "ABCDEFGHIJ");
}

TEST(LocalRunner, ReportsTheFirstFailureInTaskOrder) {
  LocalRunner runner({.threads = 4, .memory = kGiB});
  BytesSink out;
  const std::array<Sink*, 1> outputs = {&out};
  const auto fail = [](Task& task) {
    if (task.number() == 2) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (task.number() == 2 || task.number() == 3) throw Error("task {}", task.number());
    task.output(0).push_back(static_cast<char>('a' + task.number()));
  };
  try {
    runner.for_each("failing", 100, fail, outputs);
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "task 2");
  }
  EXPECT_EQ(out.contents(), "ab");
}

}  // namespace
}  // namespace thresher
