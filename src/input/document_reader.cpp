#include "formats/html.h"
#include "input/reader.h"
#include "input/workspace.h"

namespace thresher {
namespace {

class DocumentPiece final : public Piece {
 public:
  DocumentPiece(PooledBytes bytes, bool encoding_is_known)
      : bytes_(std::move(bytes)), encoding_is_known_(encoding_is_known) {}

  uint64_t size() const override { return bytes_->size(); }

  bool decode(const InputFile& file, Workspace& workspace) override {
    workspace.batch.add(file, 1, [&] {
      if (file.format == InputFormat::kHtml) return put_page(workspace);
      workspace.batch.put_document(*bytes_);
    });
    return true;
  }

 private:
  void put_page(Workspace& workspace) {
    std::string_view html = view(*bytes_);
    if (!encoding_is_known_ && !is_utf8(html)) {
      if (const std::string encoding = declared_encoding(html); !encoding.empty()) {
        workspace.scratch.clear();
        Transcoder(encoding).convert(html, true, workspace.scratch);
        html = view(workspace.scratch);
      }
    }
    // The parser would replace what is not UTF-8, without a word.
    workspace.batch.check_encoding(html);
    HtmlText page = visible_text(html);
    workspace.batch.put(Role::kTitle, view(page.title));
    if (workspace.options.read_titles && !page.title.empty()) {
      workspace.batch.put(Role::kText, view(page.title));
    }
    workspace.batch.put_document(page.body);
  }

  PooledBytes bytes_;
  bool encoding_is_known_;
};

class DocumentReader final : public Reader {
 public:
  DocumentReader(StreamReader in, bool encoding_is_known)
      : in_(std::move(in)), encoding_is_known_(encoding_is_known) {}

  std::unique_ptr<Piece> next(size_t /*bytes*/) override {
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

std::unique_ptr<Reader> read_document(StreamReader in, bool encoding_is_known) {
  return std::make_unique<DocumentReader>(std::move(in), encoding_is_known);
}

}  // namespace thresher
