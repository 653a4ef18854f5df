#include "text/stop_words.h"

#include <unistd.h>

#include <algorithm>
#include <string_view>

#include "base/error.h"
#include "base/take_until.h"
#include "text/stop_lists.h"
#include "text/word_file.h"

namespace thresher {
namespace {

void append_words(std::string_view text, std::vector<std::string>& words) {
  for (std::string_view word; !(word = take_field(text)).empty();) words.emplace_back(word);
}

// Lucene's lists have lines that start with #, and Snowball's have a | before each remark. Alone on
// its line, either is an entry.
std::string_view without_comment(std::string_view line) {
  std::string_view rest = line;
  const std::string_view first = take_field(rest);
  const std::string_view second = take_field(rest);
  if (second.empty()) return line;
  if (first.starts_with('#') || first.starts_with('|')) return {};
  return second.starts_with('|') && std::ranges::count(line, '|') == 1 ? first : line;
}

// If most entries are quoted or joined by commas, as in CSV, JSON or source code, they are cut
// there. Other lists have such marks as entries of their own.
void cut_delimited(std::vector<std::string>& words) {
  constexpr std::string_view kMarks = ",;\"[]";
  std::string text;
  size_t marked = 0;
  for (std::string word : words) {
    const bool is_entry = word.size() == 1 || word == "，" || word == "、";
    bool has_mark = false;
    for (const std::string_view wide : {"，", "、"}) {
      for (size_t at = 0; (at = word.find(wide, at)) != std::string::npos;)
        word.replace(at, 3, ",,,");
    }
    for (char& byte : word) {
      if (kMarks.find(byte) == std::string_view::npos) continue;
      byte = ' ';
      has_mark = true;
    }
    marked += has_mark && !is_entry ? 1 : 0;
    text += word + ' ';
  }
  if (2 * marked < words.size()) return;
  words.clear();
  append_words(text, words);
  for (std::string& word : words) {
    if (word.size() > 2 && word.front() == '\'' && word.back() == '\'') {
      word = word.substr(1, word.size() - 2);
    }
  }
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
  std::string text = read_word_file(name);
  std::ranges::replace(text, '\r', '\n');
  for (std::string_view rest = text; !rest.empty();) {
    append_words(without_comment(take_until(rest, '\n')), words);
  }
  cut_delimited(words);
  return words;
}

}  // namespace thresher
