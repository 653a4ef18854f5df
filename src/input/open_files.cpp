#include "input/open_files.h"

#include <algorithm>
#include <atomic>

#include "input/decode_space.h"
#include "input/file_pieces.h"
#include "input/small_files.h"

namespace thresher {
namespace {

// Opening a file takes about as long as reading so many bytes of it.
constexpr uint64_t kFileCost = 512;

// What a source and its chunks share.
struct Reading : ReadContext {
  using ReadContext::ReadContext;

  // The source and each chunk call this once, at their end. Only the last knows the whole input.
  void finish_part() {
    if (--unfinished_parts > 0) return;
    buffers.clear();
    spaces.clear();
    if (partial_log != nullptr) {
      *partial_log = log.bytes();
    } else {
      log.check_fields();
    }
  }

  std::string* partial_log = nullptr;  // Set if this is only a part of the input.
  Pool<std::unique_ptr<DecodeSpace>> spaces;
  std::atomic<size_t> unfinished_parts = 1;
};

// One piece of a large file, or a run of small files, which it opens itself.
class FileChunk final : public Chunk {
 public:
  FileChunk(std::shared_ptr<Reading> reading, size_t bytes, uint64_t stored_size)
      : reading_(std::move(reading)),
        bytes_(bytes),
        stored_size_(stored_size),
        largest_(bytes),
        small_files_(reading_->files) {
    ++reading_->unfinished_parts;
  }

  void set_piece(InputFile file, std::unique_ptr<FilePiece> piece) {
    largest_ = std::max(largest_, piece->size());
    file_ = std::move(file);
    piece_ = std::move(piece);
  }
  void set_files(size_t first, size_t end) {
    next_file_ = first;
    end_file_ = end;
  }

  uint64_t stored_size() const override { return stored_size_; }
  uint64_t largest_batch() const override { return largest_; }

  Batch next() override {
    if (finished_) return {};
    if (!space_) space_ = reading_->spaces.take();
    if (!space_) space_ = std::make_unique<DecodeSpace>(*reading_);
    BatchBuilder& builder = space_->batch;
    builder.start(bytes_, skip_reasons_);
    while (!builder.full() && (piece_ || open_ || next_file_ < end_file_)) {
      if (piece_) {
        if (naming(file_, [&] { return piece_->decode(file_, *space_); })) piece_.reset();
      } else if (open_) {
        read_piece();
      } else {
        start_file(builder);
      }
    }
    const Batch batch = builder.finish();
    if (batch.empty()) finish();
    return batch;
  }

  std::string place(size_t index) const override { return space_->batch.place(index); }
  std::vector<std::string> skip_reasons() const override { return skip_reasons_; }

 private:
  // A small file of plain text needs no reader, which would cost as much as counting its words.
  void start_file(BatchBuilder& builder) {
    const std::optional<std::string_view> contents =
        reading_->storage == nullptr ? small_files_.contents(next_file_, end_file_) : std::nullopt;
    InputFile file = reading_->files[next_file_++];
    if (contents && is_plain_document(file, *contents, reading_->options)) {
      ++plain_documents_;
      naming(file, [&] { builder.add(file, 1, [&] { builder.put(Role::kText, *contents); }); });
    } else {
      open_.emplace(*reading_, std::move(file), contents);
    }
  }

  void read_piece() {
    piece_ = open_->next(bytes_);
    if (piece_) {
      file_ = open_->file();
    } else {
      open_.reset();
    }
  }

  void finish() {
    finished_ = true;
    if (plain_documents_ > 0) reading_->log.add_file(InputFormat::kText, plain_documents_);
    const size_t memory = space_->memory();
    reading_->spaces.give(std::move(space_), memory);
    reading_->finish_part();
  }

  std::shared_ptr<Reading> reading_;
  size_t bytes_;
  uint64_t stored_size_;
  uint64_t largest_;
  size_t next_file_ = 0;
  size_t end_file_ = 0;
  SmallFiles small_files_;
  uint64_t plain_documents_ = 0;
  std::optional<FilePieces> open_;
  InputFile file_{};
  std::unique_ptr<FilePiece> piece_;
  std::unique_ptr<DecodeSpace> space_;
  std::vector<std::string> skip_reasons_;
  bool finished_ = false;
};

class FileSource final : public Source {
 public:
  explicit FileSource(std::shared_ptr<Reading> reading) : reading_(std::move(reading)) {}

  std::optional<uint64_t> size() const override { return reading_->files.total_size(); }

  std::unique_ptr<Chunk> next(size_t bytes) override {
    // What one large record made grow is not worth keeping.
    reading_->buffers.set_limit((2 * bytes) + kMiB);
    reading_->spaces.set_limit((4 * bytes) + (2 * kMiB));
    while (open_ || next_file_ < reading_->files.size()) {
      if (std::unique_ptr<Chunk> chunk = open_ ? next_piece(bytes) : next_files(bytes))
        return chunk;
    }
    if (!std::exchange(finished_, true)) reading_->finish_part();
    return nullptr;
  }

  std::vector<std::string> describe() const override { return reading_->log.describe(); }

 private:
  // The files that fit in `bytes` together. If not even one does, it opens that one instead.
  std::unique_ptr<Chunk> next_files(size_t bytes) {
    const FileList& files = reading_->files;
    const size_t first = next_file_;
    uint64_t stored = 0;
    for (uint64_t cost = 0; next_file_ < files.size(); ++next_file_) {
      const std::optional<uint64_t> size = files.stored_size(next_file_);
      if (!size) break;
      cost += kFileCost + (*size * (files.may_expand(next_file_) ? kLikelyExpansion : 1));
      if (cost > bytes) break;
      stored += *size;
    }
    if (next_file_ == first) {
      open_.emplace(*reading_, files[next_file_++]);
      return nullptr;
    }
    auto chunk = std::make_unique<FileChunk>(reading_, bytes, stored);
    chunk->set_files(first, next_file_);
    return chunk;
  }

  std::unique_ptr<Chunk> next_piece(size_t bytes) {
    std::unique_ptr<FilePiece> piece = open_->next(bytes);
    const uint64_t stored = open_->take_progress();
    // A chunk without records accounts for the bytes that follow the last of them.
    auto chunk =
        piece || stored > 0 ? std::make_unique<FileChunk>(reading_, bytes, stored) : nullptr;
    if (piece) {
      chunk->set_piece(open_->file(), std::move(piece));
    } else {
      open_.reset();
    }
    return chunk;
  }

  std::shared_ptr<Reading> reading_;
  size_t next_file_ = 0;
  std::optional<FilePieces> open_;
  bool finished_ = false;
};

void require_known_encoding(const InputOptions& options) {
  if (!options.encoding.empty() && canonical_encoding(options.encoding).empty()) {
    throw Error("--encoding {} is not known; try a name such as windows-1251, gb18030 or utf-16le",
                options.encoding);
  }
}

}  // namespace

std::unique_ptr<Source> open_files(const InputOptions& options,
                                   std::span<const std::string> outputs, size_t threads) {
  require_known_encoding(options);
  return std::make_unique<FileSource>(std::make_shared<Reading>(options, outputs, threads));
}

std::unique_ptr<Source> open_stored_files(const InputOptions& options, Storage& storage,
                                          std::span<const StoredFile> files, std::string& log) {
  require_known_encoding(options);
  auto reading = std::make_shared<Reading>(options, storage, files);
  reading->partial_log = &log;
  return std::make_unique<FileSource>(std::move(reading));
}

}  // namespace thresher
