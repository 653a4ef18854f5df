// The line to a JVM that does for this process what takes Hadoop's libraries; hadoop/src has the
// other end. A request is one letter and its fields. A number is eight bytes, big-endian, and a
// string is its size and its bytes. If the JVM cannot serve a request, it says why and hangs up.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "formats/stream_reader.h"
#include "input/stored_files.h"

namespace thresher {

struct ClusterEntry {
  std::string path;  // From the root of its file system.
  uint64_t size;
  bool is_folder;
};

struct ClusterProgress {
  bool ended;
  bool succeeded;
  double mapped;  // From 0 to 1.
  double reduced;
  std::string failure;
};

// Thread-safe.
class Gateway final : public Storage {
 public:
  // The most that one request carries.
  static constexpr size_t kPiece = kMiB;

  // `last_words` explains why the JVM hung up.
  Gateway(File requests, File replies, std::function<std::string()> last_words);

  std::optional<ClusterEntry> find(const std::string& path);
  std::vector<ClusterEntry> match(const std::string& pattern);
  std::vector<ClusterEntry> list(const std::string& folder);
  void read(const std::string& path, uint64_t offset, std::span<char> into) override;
  // The whole of a file that exists.
  StreamReader open(const std::string& path);
  Bytes read_whole(const std::string& path);
  // Appends to a new file. A task's are named within its attempt's folder.
  void write(const std::string& path, std::string_view bytes);
  // Completes the files written so far.
  void close_files();

  // For the client. The scratch folder goes when the client does; this returns its full name.
  std::string make_scratch(const std::string& path);
  // Kills the job before it, and returns the new one's id.
  std::string submit(std::string_view name, const std::string& folder, uint64_t reducers);
  ClusterProgress poll();
  // Fails if `to` exists.
  void move(const std::string& from, const std::string& to);

  // For a task, whose JVM speaks first.
  struct Greeting {
    std::string job_folder;
    uint64_t part;  // Hadoop's number for the task.
  };
  Greeting greeting();
  // A mapper's split, or a reducer's values end to end.
  StreamReader pull();
  void emit(std::string_view key, std::string_view value);
  void count(std::string_view counter, uint64_t amount);
  void report(double progress);
  void fail(std::string_view note);
  void succeed();

 private:
  class PulledStream;

  template <class... Fields>
  void send(char request, const Fields&... fields);
  void put(uint64_t number);
  void put(std::string_view text);
  void flush(std::string_view tail = {});
  void receive(std::span<char> into);
  uint64_t number();
  std::string text();
  std::vector<ClusterEntry> entries();

  File requests_;
  File replies_;
  std::function<std::string()> last_words_;
  std::mutex mutex_;  // Held from a request to the end of its reply.
  std::string unsent_;
  BufferPool buffers_;
};

// Hands on what it is given in pieces of Gateway::kPiece, and the rest when it is flushed.
class PieceSink final : public Sink {
 public:
  explicit PieceSink(std::function<void(std::string_view)> take) : take_(std::move(take)) {}
  // To a new file, which exists even if it stays empty.
  PieceSink(Gateway& gateway, const std::string& path);

  void write(std::string_view bytes) override;
  void flush();

 private:
  std::function<void(std::string_view)> take_;
  std::string held_;
};

// Writes all that is left of `from` to `to`.
void copy_stream(StreamReader from, Sink& to);
void copy_file(const std::string& from, Sink& to);

}  // namespace thresher
