// How records reach the engine. One thread at a time cuts the input into chunks, doing as little as
// it can; any number of threads then decode them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/batch.h"

namespace thresher {

// Consecutive whole records, not yet decoded. Independent of every other chunk.
class Chunk {
 public:
  virtual ~Chunk() = default;

  // The bytes of input that it stands for, as stored: its part of Source::size().
  virtual uint64_t stored_size() const = 0;
  // A bound on the bytes that one batch holds. Above the size asked for only if a record or block
  // is that large; the engine then makes room before it calls next().
  virtual uint64_t largest_batch() const = 0;

  // Decodes further records: about as many bytes of them as Source::next was asked for, at most.
  // They stay valid until the next call. Empty at the end. Throws Error for a record that cannot be
  // read, unless it is to be skipped.
  virtual Batch next() = 0;

  // Where record `index` of the latest batch stands, for messages: "a.jsonl:12".
  virtual std::string place(size_t index) const = 0;
  // The place and cause of the first few records skipped so far.
  virtual std::vector<std::string> skip_reasons() const = 0;
};

class Source {
 public:
  virtual ~Source() = default;

  // The stored size of the whole input; unknown for a pipe.
  virtual std::optional<uint64_t> size() const = 0;

  // The next chunk, of about `bytes` bytes of records at most, or nullptr at the end. A pipe that
  // falls silent yields the records that it has sent. Not thread-safe.
  virtual std::unique_ptr<Chunk> next(size_t bytes) = 0;

  // Lines for the summary, once all is read: the format, header and fields, and what was passed
  // over.
  virtual std::vector<std::string> describe() const = 0;
};

}  // namespace thresher
