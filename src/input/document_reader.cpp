#include "formats/html.h"
#include "input/decode_space.h"
#include "input/reader.h"

namespace thresher {
namespace {

class DocumentPiece final : public FilePiece {
 public:
  DocumentPiece(PooledBytes bytes, bool encoding_is_known)
      : bytes_(std::move(bytes)), encoding_is_known_(encoding_is_known) {}

  uint64_t size() const override { return bytes_->size(); }

  bool decode(const InputFile& file, DecodeSpace& space) override {
    space.batch.add(file, 1, [&] {
      if (file.format == InputFormat::kHtml) {
        put_page(space);
        return;
      }
      space.batch.put_document(*bytes_);
    });
    return true;
  }

 private:
  void put_page(DecodeSpace& space) {
    std::string_view html = view(*bytes_);
    if (!encoding_is_known_ && !is_utf8(html)) {
      if (const std::string encoding = declared_encoding(html); !encoding.empty()) {
        space.scratch.clear();
        Transcoder(encoding).convert(html, true, space.scratch);
        html = view(space.scratch);
      }
    }
    // The parser would replace what is not UTF-8, without a word.
    space.batch.check_encoding(html);
    HtmlText page = visible_text(html);
    space.batch.put(Role::kTitle, view(page.title));
    if (space.options.read_titles && !page.title.empty()) {
      space.batch.put(Role::kText, view(page.title));
    }
    space.batch.put_document(page.body);
  }

  PooledBytes bytes_;
  bool encoding_is_known_;
};

class DocumentReader final : public FormatReader {
 public:
  DocumentReader(StreamReader in, bool encoding_is_known)
      : in_(std::move(in)), encoding_is_known_(encoding_is_known) {}

  std::unique_ptr<FilePiece> next(size_t /*bytes*/) override {
    if (std::exchange(done_, true)) return nullptr;
    if (in_.expected() > kMaxDocumentSize ||
        in_.peek(kMaxDocumentSize + 1).size() > kMaxDocumentSize) {
      throw DamagedData("{}, or read a document a line with --input-format lines", kTooLarge);
    }
    return std::make_unique<DocumentPiece>(in_.take(in_.window().size()), encoding_is_known_);
  }

 private:
  StreamReader in_;
  bool encoding_is_known_;
  bool done_ = false;
};

}  // namespace

std::unique_ptr<FormatReader> read_document(StreamReader in, bool encoding_is_known) {
  return std::make_unique<DocumentReader>(std::move(in), encoding_is_known);
}

}  // namespace thresher
