#include "text/stop_words.h"

#include <unistd.h>

#include <string_view>

#include "base/error.h"
#include "text/stop_lists.h"
#include "text/word_file.h"

namespace thresher {
namespace {

void append_words(std::string_view text, std::vector<std::string>& words) {
  for (std::string_view word; !(word = take_field(text)).empty();) words.emplace_back(word);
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
