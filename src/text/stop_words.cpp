#include "text/stop_words.h"

#include <unicode/uchar.h>
#include <unistd.h>

#include <string_view>

#include "base/error.h"
#include "text/stop_lists.h"
#include "text/utf8.h"
#include "text/word_file.h"

namespace thresher {
namespace {

// A byte-order mark counts too: files that were joined have one inside.
bool separates(char32_t character) {
  return u_isUWhiteSpace(static_cast<UChar32>(character)) != 0 || character == 0xFEFF;
}

void append_words(std::string_view text, std::vector<std::string>& words) {
  uint32_t begin = 0;
  for (uint32_t place = 0; place < text.size();) {
    const uint32_t end = place;
    if (!separates(next_character(text, place))) continue;
    if (begin < end) words.emplace_back(text.substr(begin, end - begin));
    begin = place;
  }
  if (begin < text.size()) words.emplace_back(text.substr(begin));
}

}  // namespace

std::vector<std::string> load_stop_words(const std::string& name) {
  std::vector<std::string> words;
  if (name == "en" || name == "auto") append_words(stop_list::kEnglish, words);
  if (name == "ru" || name == "auto") append_words(stop_list::kRussian, words);
  if (name == "zh" || name == "auto") append_words(stop_list::kChinese, words);
  if (name == "hadoop") append_words(stop_list::kHadoop, words);
  if (name == "none" || !words.empty()) return words;
  if (access(name.c_str(), F_OK) != 0) {
    throw Error("--stop-words: '{}' is neither a list (auto, none, en, ru, zh, hadoop) nor a file",
                name);
  }
  append_words(read_word_file(name), words);
  return words;
}

}  // namespace thresher
