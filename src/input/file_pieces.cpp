#include "input/file_pieces.h"

#include <algorithm>
#include <string>
#include <utility>

#include "input/decode_space.h"

namespace thresher {
namespace {

// Stands for a file that cannot be read, as one skipped record.
class UnreadablePiece final : public FilePiece {
 public:
  explicit UnreadablePiece(std::string cause) : cause_(std::move(cause)) {}
  uint64_t size() const override { return 0; }
  bool decode(const InputFile& file, DecodeSpace& space) override {
    space.batch.add(file, 1, [&] { throw BadRecord(cause_); });
    return true;
  }

 private:
  std::string cause_;
};

}  // namespace

std::unique_ptr<FilePiece> FilePieces::next(size_t bytes) {
  try {
    return naming(file_, [&] { return read(bytes); });
  } catch (const MemoryExceeded&) {
    throw;
  } catch (const Error& fault) {
    // A file of records can be left out only before any of them is read.
    const bool is_whole = file_.in_folder && (!reader_ || is_document(file_.format));
    if (!is_whole) throw Error("{}{}", fault.what(), file_.advice(context_.options));
    if (!context_.options.skip_errors) {
      throw Error("{} (--on-error skip goes on without such files{})", fault.what(),
                  file_.advice(context_.options));
    }
    reader_.reset();
    std::string_view cause = fault.what();
    if (cause.starts_with(file_.path + ": ")) cause.remove_prefix(file_.path.size() + 2);
    return std::make_unique<UnreadablePiece>(std::string(cause));
  }
}

uint64_t FilePieces::take_progress() {
  const uint64_t size = file_.size.value_or(bytes_read_);
  const uint64_t position = reader_ ? std::min(bytes_read_, size) : size;
  return position - std::exchange(reported_, position);
}

std::unique_ptr<FilePiece> FilePieces::read(size_t bytes) {
  if (!std::exchange(opened_, true)) {
    reader_ = open_reader(file_, context_, bytes_read_, contents_);
  }
  std::unique_ptr<FilePiece> piece = reader_ ? reader_->next(bytes) : nullptr;
  if (!piece) reader_.reset();
  return piece;
}

}  // namespace thresher
