#include "hadoop/submission.h"

#include <chrono>
#include <map>
#include <thread>

#include "engine/block.h"
#include "hadoop/packing.h"
#include "input/file_list.h"

namespace thresher {
namespace {

using Clock = std::chrono::steady_clock;

// In the gateway's own encoding, since hadoop/src/thresher/Splits.java reads it.
void write_splits(std::span<const Split> splits, Sink& out) {
  const auto write_string = [&](std::string_view text) {
    out.write(number_key(text.size()));
    out.write(text);
  };
  out.write(number_key(splits.size()));
  for (uint64_t part = 0; part < splits.size(); ++part) {
    Split split = splits[part];
    split.part = part;
    const StoredFile* largest = nullptr;
    uint64_t length = 0;
    for (const StoredFile& file : split.files) {
      if (largest == nullptr || file.length() > largest->length()) largest = &file;
      length += file.length();
    }
    write_string(largest != nullptr ? largest->path : "");
    out.write(number_key(largest != nullptr ? largest->begin : 0));
    out.write(number_key(length));
    write_string(view(archived(split)));
  }
}

// The notes that failed attempts have left.
class FailureNotes {
 public:
  FailureNotes(Gateway& gateway, const std::string& job_folder)
      : gateway_(gateway), folder_(job_folder + "/failures") {}

  // Throws a failure that another attempt would only repeat.
  void check() {
    if (!gateway_.find(folder_)) return;
    for (const ClusterEntry& entry : gateway_.list(folder_)) {
      const std::string attempt(base_name(entry.path));
      if (entry.size == 0 || notes_.contains(attempt)) continue;  // Empty until it is closed.
      notes_[attempt] = view(gateway_.read_whole(folder_ + '/' + attempt));
    }
    std::pair<std::string_view, std::string_view> previous;
    for (const auto& [attempt, note] : notes_) {
      if (kind_of(note) == Failure::kNumbersNeeded) throw NumbersNeeded();
      const std::pair now(std::string_view(attempt).substr(0, attempt.rfind('_')),
                          std::string_view(note));
      if (kind_of(note) == Failure::kError && now == previous) throw Error(note.substr(1));
      previous = now;
    }
  }

  [[noreturn]] void explain(const std::string& job, const std::string& diagnosis) {
    check();
    for (const auto& [attempt, note] : notes_) {
      if (kind_of(note) == Failure::kError) throw Error(note.substr(1));
    }
    if (notes_.empty()) throw Error("Hadoop's {} failed: {}", job, diagnosis);
    throw Error("Hadoop's {} failed: {}", notes_.rbegin()->first,
                notes_.rbegin()->second.substr(1));
  }

 private:
  static Failure kind_of(const std::string& note) { return static_cast<Failure>(note[0]); }

  Gateway& gateway_;
  std::string folder_;
  std::map<std::string, std::string> notes_;  // By attempt, and so by task.
};

}  // namespace

std::string Submission::run(Gateway& gateway) const {
  const auto upload = [&](std::string_view file, const std::function<void(Sink&)>& write) {
    PieceSink out(gateway, fmt::format("{}/{}", folder, file));
    write(out);
    out.flush();
  };
  upload("plan", [&](Sink& out) { out.write(view(archived(plan))); });
  upload("splits", [&](Sink& out) { write_splits(splits, out); });
  upload("journal", [&](Sink& out) { copy_file(journal, out); });
  gateway.close_files();

  const Clock::time_point start = Clock::now();
  std::string id = gateway.submit("thresher: " + name, folder, plan.reducers);
  FailureNotes failures(gateway, folder);
  while (true) {
    const ClusterProgress state = gateway.poll();
    if (state.succeeded) return id;
    if (state.ended) failures.explain(id, state.failure);
    failures.check();
    if (progress) {
      progress(name, plan.reducers == 0 ? state.mapped : (state.mapped + state.reduced) / 2);
    }
    // On average, the wait adds a hundredth to the job's time.
    std::this_thread::sleep_for(std::clamp<Clock::duration>(
        (Clock::now() - start) / 50, std::chrono::milliseconds(200), std::chrono::seconds(5)));
  }
}

}  // namespace thresher
