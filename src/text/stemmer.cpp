#include "text/stemmer.h"

#include <libstemmer.h>

#include <new>

#include "base/error.h"

namespace thresher {
namespace {

// Snowball works on a word's end, so that decides the language, as in "usbкабели".
bool ends_in_cyrillic(std::string_view word) {
  return word.size() >= 2 && (static_cast<unsigned char>(word[word.size() - 2]) & 0xFC) == 0xD0;
}

}  // namespace

void Stemmer::Delete::operator()(sb_stemmer* stemmer) const { sb_stemmer_delete(stemmer); }

Stemmer::Handle Stemmer::open(const char* algorithm) {
  Handle handle(sb_stemmer_new(algorithm, "UTF_8"));
  if (handle) return handle;
  std::string known = "auto, none";
  for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) (known += ", ") += *name;
  throw Error("--stem: no stemmer for '{}'; choose one of {}", algorithm, known);
}

Stemmer::Stemmer(const std::string& language) {
  if (language == "auto") {
    general_ = open("english");
    cyrillic_ = open("russian");
  } else if (language != "none") {
    general_ = open(language.c_str());
  }
}

std::string_view Stemmer::stem(std::string_view word) {
  sb_stemmer* const stemmer = (cyrillic_ && ends_in_cyrillic(word) ? cyrillic_ : general_).get();
  if (stemmer == nullptr) return word;
  const sb_symbol* const stem = sb_stemmer_stem(
      stemmer, reinterpret_cast<const sb_symbol*>(word.data()), static_cast<int>(word.size()));
  if (stem == nullptr) throw std::bad_alloc();
  const auto size = static_cast<size_t>(sb_stemmer_length(stemmer));
  // Porter's algorithm leaves nothing of "s".
  return size == 0 ? word : std::string_view(reinterpret_cast<const char*>(stem), size);
}

}  // namespace thresher
