// The parts that a server shows: an index, a model, a catalogue, pairs. Each follows its source.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "output/json_writer.h"
#include "server/parameters.h"

namespace thresher {

// Takes a line for whoever runs the server, from any thread.
using ServerLog = std::function<void(std::string_view)>;

// One request to a part.
struct ApiCall {
  const RequestParameters& parameters;
  ServerClock::time_point deadline;
  Bytes& out;  // For the answer's JSON.
};

// A part as it was at one moment. Thread-safe. A request keeps the edition that it began with, and
// the last one to finish frees it.
class Edition {
 public:
  virtual ~Edition() = default;

  // For the log: "1,400 documents".
  virtual std::string summary() const = 0;
  // Whether new editions come too often to log.
  virtual bool is_live() const { return false; }
  // Adds members to the part's object in /api/status.
  virtual void describe(JsonWriter& json) const = 0;
};

// From a loader: it has failed, and the edition that it gave last must not be used either.
class EditionLost : public Error {
 public:
  using Error::Error;
};

// Gives a new edition, or null if the one that it gave last is still the latest. Throws Error.
using EditionLoader = std::function<std::shared_ptr<const Edition>()>;

// Keeps the latest edition that loaded, on a thread of its own. Thread-safe.
class ServedPart {
 public:
  struct State {
    std::shared_ptr<const Edition> edition;  // May be null while there is a problem.
    uint64_t editions = 0;                   // How many it has had.
    std::string problem;                     // Why the latest attempt failed, if it did.
  };

  // Loads it first, and throws what that does, unless it is RedisUnavailable.
  ServedPart(std::string_view name, EditionLoader load, ServerLog log);

  State state() const;
  // Throws HttpError if there is none.
  std::shared_ptr<const Edition> edition() const;

 private:
  void load();
  void note_problem(const std::exception& problem);
  void follow(const std::stop_token& stop);

  std::string_view name_;
  EditionLoader load_;
  ServerLog log_;
  mutable std::mutex mutex_;
  State state_;  // Written only by the thread that loads.
  std::jthread follower_;
};

}  // namespace thresher
