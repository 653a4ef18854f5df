#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "formats/pool.h"

namespace thresher {

// A file, a pipe, or a decoder on top of one.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // Waits for at least one byte, and returns how many it read. Zero means the end.
  virtual size_t read_some(std::span<char> into) = 0;
  // True for a pipe that has fallen silent, so that read_some might wait long.
  virtual bool silent() = 0;
  // How many bytes are likely to be left; zero if that is unknown.
  virtual uint64_t expected() const { return 0; }
};

// A window on a stream, from which whole records are cut without being copied. Not thread-safe.
class StreamReader {
 public:
  // The capacity that follows the bytes it hands over, for vector code to read.
  static constexpr size_t kPadding = 64;
  static constexpr size_t kOpeningSize = 64 * kKiB;

  StreamReader(std::unique_ptr<ByteStream> stream, BufferPool& pool)
      : stream_(std::move(stream)), pool_(&pool), buffer_(pool) {}

  // What has been read and not yet consumed. Every method that reads invalidates it.
  std::string_view window() const { return view(*buffer_).substr(begin_); }
  // Nothing follows the window.
  bool ended() const { return ended_; }
  bool silent() { return !ended_ && stream_->silent(); }
  uint64_t expected() const { return window().size() + stream_->expected(); }
  BufferPool& pool() const { return *pool_; }
  const ByteStream& stream() const { return *stream_; }
  // Drops the window, and goes on with another stream.
  void restart(std::unique_ptr<ByteStream> stream) {
    stream_ = std::move(stream);
    begin_ = buffer_->size();
    ended_ = false;
  }

  // The next `size` bytes, or fewer at the end.
  std::string_view peek(size_t size);
  // The same, but a pipe that falls silent after a line is not waited for.
  std::string_view peek_lines(size_t size);
  // The window, after one read if it was empty.
  std::string_view peek_some();
  void consume(size_t size) { begin_ += size; }
  // Hands over the first `size` bytes of the window.
  PooledBytes take(size_t size);

  // Returns the end of the last whole record in `bytes`, or zero if there is none yet. With `last`,
  // the stream ends where they do.
  using FindEnd = std::function<size_t(std::string_view bytes, bool last)>;

  // Hands over whole records: up to `size` bytes of them unless the first is larger, and fewer if a
  // pipe falls silent. Empty at the end. Throws DamagedData if the stream ends inside a record or
  // one is over kMaxDocumentSize.
  PooledBytes take_records(size_t size, const FindEnd& find_end);

 private:
  // Reads once, toward a window of `size` bytes.
  void read_toward(size_t size);
  // Reads on for as long as the bytes keep coming.
  void read_while_flowing(size_t size);

  std::unique_ptr<ByteStream> stream_;
  BufferPool* pool_;
  PooledBytes buffer_;
  size_t begin_ = 0;
  bool ended_ = false;
};

}  // namespace thresher
