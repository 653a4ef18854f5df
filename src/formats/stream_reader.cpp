#include "formats/stream_reader.h"

#include <algorithm>
#include <cstring>

#include "formats/faults.h"

namespace thresher {

void StreamReader::read_toward(size_t size) {
  const size_t held = window().size();
  if (begin_ > 0) {
    std::memmove(buffer_->data(), buffer_->data() + begin_, held);
    buffer_->resize(held);
    begin_ = 0;
  }
  const uint64_t expected = stream_->expected();
  const size_t room =
      std::min<uint64_t>(size - held, expected > 0 ? expected + 1 : std::max(held, kOpeningSize));
  buffer_->reserve(held + room + kPadding);
  const size_t count = stream_->read_some({buffer_->end(), room});
  buffer_->resize(held + count);
  // A file that gave just what it was expected to, with room for more, needs no further read.
  ended_ = count == 0 || (count == expected && count < room);
}

void StreamReader::read_while_flowing(size_t size) {
  while (!ended_ && window().size() < size && !stream_->silent()) read_toward(size);
}

std::string_view StreamReader::peek(size_t size) {
  while (!ended_ && window().size() < size) read_toward(size);
  return window().substr(0, size);
}

std::string_view StreamReader::peek_lines(size_t size) {
  while (!ended_ && window().size() < size && window().find('\n') == std::string_view::npos) {
    read_toward(size);
  }
  read_while_flowing(size);
  return window().substr(0, size);
}

std::string_view StreamReader::peek_some() {
  if (!ended_ && window().empty()) read_toward(kOpeningSize);
  return window();
}

PooledBytes StreamReader::take(size_t size) {
  PooledBytes taken(*pool_);
  const std::string_view rest = window().substr(size);
  if (begin_ > 0 || rest.size() > size) {
    taken->reserve(size + kPadding);
    taken->append(window().substr(0, size));
    consume(size);
  } else {
    taken->reserve(rest.size() + kPadding);
    taken->append(rest);
    std::swap(*taken, *buffer_);
    taken->resize(size);
  }
  return taken;
}

PooledBytes StreamReader::take_records(size_t size, const FindEnd& find_end) {
  // Sizes are often powers of two, which the padding would push into a further huge page.
  size_t wanted = size > kOpeningSize ? size - kPadding : std::max<size_t>(size, 1);
  while (true) {
    read_while_flowing(wanted);
    const std::string_view bytes = window().substr(0, wanted);
    const bool last = ended_ && bytes.size() == window().size();
    if (const size_t end = find_end(bytes, last); end > 0 || (last && bytes.empty())) {
      return take(end);
    }
    if (last) throw DamagedData("the file is cut short");
    if (bytes.size() > kMaxDocumentSize) throw DamagedData(kTooLarge);
    if (bytes.size() == wanted) wanted = std::min(wanted + (wanted / 2) + 1, kMaxDocumentSize + 1);
    // Searching a long record again after every read from a pipe would take quadratic time.
    const size_t awaited = bytes.size() + (bytes.size() > kMiB ? bytes.size() / 4 : 1);
    while (!ended_ && window().size() < std::min(awaited, wanted)) read_toward(wanted);
  }
}

}  // namespace thresher
