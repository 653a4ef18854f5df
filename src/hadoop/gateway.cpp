#include "hadoop/gateway.h"

#include <fcntl.h>

#include <array>

#include "base/encoding.h"

namespace thresher {
namespace {

constexpr double kWhole = 1000;  // Progress travels in thousandths.

}  // namespace

class Gateway::PulledStream final : public ByteStream {
 public:
  explicit PulledStream(Gateway& gateway) : gateway_(gateway) {}

  size_t read_some(std::span<char> into) override {
    if (rest_.empty()) {
      const std::scoped_lock lock(gateway_.mutex_);
      gateway_.send('p');
      piece_.resize(gateway_.number());
      gateway_.receive(piece_);
      rest_ = view(piece_);
    }
    const size_t count = rest_.copy(into.data(), into.size());
    rest_.remove_prefix(count);
    return count;
  }
  bool silent() override { return false; }

 private:
  Gateway& gateway_;
  Bytes piece_;
  std::string_view rest_;
};

Gateway::Gateway(File requests, File replies, std::function<std::string()> last_words)
    : requests_(std::move(requests)),
      replies_(std::move(replies)),
      last_words_(std::move(last_words)) {
  // With room for a whole piece, the two processes work at the same time.
  for (const File* pipe : {&requests_, &replies_}) fcntl(pipe->descriptor(), F_SETPIPE_SZ, kPiece);
}

template <class... Fields>
void Gateway::send(char request, const Fields&... fields) {
  unsent_ = request;
  (put(fields), ...);
  flush();
}

void Gateway::put(uint64_t number) {
  unsent_.resize(unsent_.size() + sizeof number);
  store(unsent_.data() + unsent_.size() - sizeof number, big_endian(number));
}

void Gateway::put(std::string_view text) {
  put(text.size());
  if (text.size() < 4 * kKiB) {
    unsent_ += text;
  } else {
    flush(text);
  }
}

void Gateway::flush(std::string_view tail) {
  try {
    requests_.write(std::exchange(unsent_, {}));
    requests_.write(tail);
  } catch (const OutputClosed&) {
    throw Error(last_words_());
  }
}

void Gateway::receive(std::span<char> into) {
  while (!into.empty()) {
    const size_t count = replies_.read_some(into);
    if (count == 0) throw Error(last_words_());
    into = into.subspan(count);
  }
}

uint64_t Gateway::number() {
  std::array<char, sizeof(uint64_t)> bytes{};
  receive(bytes);
  return big_endian(load<uint64_t>(bytes.data()));
}

std::string Gateway::text() {
  std::string text(number(), '\0');
  receive(text);
  return text;
}

std::vector<ClusterEntry> Gateway::entries() {
  std::vector<ClusterEntry> entries(number());
  for (ClusterEntry& entry : entries) entry = {text(), number(), number() != 0};
  return entries;
}

std::optional<ClusterEntry> Gateway::find(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  send('f', path, uint64_t{0});
  const std::vector<ClusterEntry> found = entries();
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::vector<ClusterEntry> Gateway::match(const std::string& pattern) {
  const std::scoped_lock lock(mutex_);
  send('f', pattern, uint64_t{1});
  return entries();
}

std::vector<ClusterEntry> Gateway::list(const std::string& folder) {
  const std::scoped_lock lock(mutex_);
  send('l', folder);
  return entries();
}

void Gateway::read(const std::string& path, uint64_t offset, std::span<char> into) {
  const std::scoped_lock lock(mutex_);
  for (size_t done = 0; done < into.size(); done += kPiece) {
    const std::span<char> piece = into.subspan(done, std::min(kPiece, into.size() - done));
    send('r', path, offset + done, piece.size());
    receive(piece);
  }
}

StreamReader Gateway::open(const std::string& path) {
  const std::optional<ClusterEntry> file = find(path);
  if (!file || file->is_folder) throw Error("{}: there is no such file on the cluster", path);
  return {std::make_unique<StoredStream>(*this, path, 0, file->size), buffers_};
}

Bytes Gateway::read_whole(const std::string& path) {
  StreamReader in = open(path);
  return std::move(*in.take(in.peek(in.expected()).size()));
}

void Gateway::write(const std::string& path, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  send('w', path, bytes);
}

void Gateway::close_files() {
  const std::scoped_lock lock(mutex_);
  send('c');
  number();
}

std::string Gateway::make_scratch(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  send('s', path);
  return text();
}

std::string Gateway::submit(std::string_view name, const std::string& folder, uint64_t reducers) {
  const std::scoped_lock lock(mutex_);
  send('j', name, folder, reducers);
  return text();
}

ClusterProgress Gateway::poll() {
  const std::scoped_lock lock(mutex_);
  send('?');
  const auto fraction = [this] { return static_cast<double>(number()) / kWhole; };
  return {number() != 0, number() != 0, fraction(), fraction(), text()};
}

void Gateway::move(const std::string& from, const std::string& to) {
  const std::scoped_lock lock(mutex_);
  send('m', from, to);
  number();
}

Gateway::Greeting Gateway::greeting() {
  const std::scoped_lock lock(mutex_);
  return {text(), number()};
}

StreamReader Gateway::pull() { return {std::make_unique<PulledStream>(*this), buffers_}; }

void Gateway::emit(std::string_view key, std::string_view value) {
  const std::scoped_lock lock(mutex_);
  send('e', key, value);
}

void Gateway::count(std::string_view counter, uint64_t amount) {
  const std::scoped_lock lock(mutex_);
  send('n', counter, amount);
}

void Gateway::report(double progress) {
  const std::scoped_lock lock(mutex_);
  send('%', static_cast<uint64_t>(progress * kWhole));
}

void Gateway::fail(std::string_view note) {
  const std::scoped_lock lock(mutex_);
  send('!', note);
}

void Gateway::succeed() {
  const std::scoped_lock lock(mutex_);
  send('.');
}

PieceSink::PieceSink(Gateway& gateway, const std::string& path)
    : take_([&gateway, path](std::string_view piece) { gateway.write(path, piece); }) {
  take_({});
}

void PieceSink::write(std::string_view bytes) {
  while (held_.size() + bytes.size() >= Gateway::kPiece) {
    const std::string_view head = bytes.substr(0, Gateway::kPiece - held_.size());
    bytes.remove_prefix(head.size());
    take_(held_.empty() ? head : held_ += head);
    held_.clear();
  }
  held_ += bytes;
}

void PieceSink::flush() {
  if (!held_.empty()) take_(held_);
  held_.clear();
}

void copy_stream(StreamReader from, Sink& to) {
  for (std::string_view piece; !(piece = from.peek(Gateway::kPiece)).empty();) {
    to.write(piece);
    from.consume(piece.size());
  }
}

void copy_file(const std::string& from, Sink& to) {
  File file = File::open(from);
  Bytes piece(Gateway::kPiece);
  while (const size_t count = file.read_some(piece)) to.write({piece.data(), count});
}

}  // namespace thresher
