#include "text/user_dictionary.h"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <optional>
#include <string>

#include "formats/ascii.h"
#include "formats/faults.h"
#include "text/segmenter.h"
#include "text/unicode_words.h"
#include "text/utf8.h"
#include "text/word_file.h"

namespace thresher {
namespace {

// A word without a frequency counts as at least this common, which few built-in rivals are.
constexpr uint32_t kLeastDefaultFrequency = 1000;

struct Line {
  std::string_view word;
  std::optional<uint32_t> frequency;
  std::string_view tag;
};

// Takes the last field off `line`, if it has several and that one is made of `alphabet`.
std::string_view take_last_field(std::string_view& line, std::string_view alphabet) {
  const size_t before = line.find_last_not_of(alphabet);
  if (before == std::string_view::npos) return {};
  std::string_view rest = line.substr(0, before + 1);
  const std::string_view field = line.substr(before + 1);
  constexpr std::string_view kWideSpace = "\u3000";
  if (rest.ends_with(kWideSpace)) {
    while (rest.ends_with(kWideSpace)) rest.remove_suffix(kWideSpace.size());
  } else if (!is_space(rest.back())) {
    return {};
  }
  line = trimmed(rest);
  return field;
}

Line parse_line(std::string_view text) {
  Line line{.word = trimmed(text)};
  line.tag = take_last_field(line.word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
  if (const std::string_view digits = take_last_field(line.word, "0123456789"); !digits.empty()) {
    uint32_t frequency = kTotalFrequency;  // Stays if the number is too large.
    std::from_chars(digits.begin(), digits.end(), frequency);
    line.frequency = frequency;
  }
  return line;
}

// Just enough for `word` to beat its own parts.
uint32_t default_frequency(Segmenter& segmenter, std::u32string_view word) {
  Buffer<Character> phrase;
  for (const char32_t character : word) phrase.push_back({folded_kind(character), character});
  const double nats = static_cast<double>(segmenter.least_cost(phrase) - 1) / kCostScale;
  return std::max(kLeastDefaultFrequency,
                  static_cast<uint32_t>(std::ceil(kTotalFrequency * std::exp(-nats))));
}

}  // namespace

UserDictionary::UserDictionary(std::string_view text) : trie_(compile(text)) {}

BuiltTrie UserDictionary::compile(std::string_view text) {
  text_.append(text);
  UnicodeWords folder({.han = HanUnits::kCharacters});
  Segmenter built_in({});
  Buffer<char32_t> characters;
  Buffer<ByteRange> spellings;  // In `characters`.
  size_t number = 1;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find_first_of("\r\n", begin), text.size());
    const std::string_view written = text.substr(begin, end - begin);
    const Line line = parse_line(written);
    const std::u32string word = decode(folder.fold(line.word));
    if (word.empty() && line.word.find_first_of(",\t") != std::string_view::npos) {
      throw Error("line {}: '{}' is not a word, a frequency and a tag with spaces between them",
                  number, excerpt(written));
    }
    number += static_cast<size_t>(text.substr(end).starts_with('\n'));
    if (word.empty() || word.size() > Segmenter::kLongestEntry) continue;
    const auto first = static_cast<uint32_t>(characters.size());
    characters.append(word);
    spellings.push_back({first, static_cast<uint32_t>(characters.size())});
    const auto tag = static_cast<uint32_t>(line.tag.empty() ? 0 : line.tag.data() - text.data());
    entries_.push_back({{tag, tag + static_cast<uint32_t>(line.tag.size())},
                        line.frequency ? *line.frequency : default_frequency(built_in, word)});
  }
  Buffer<TrieWord> words;
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    const uint32_t frequency = entries_[index].frequency;
    words.push_back({.text = {characters.data() + spellings[index].begin, spellings[index].size()},
                     .value = index + 1,
                     .cost = frequency == 0 ? kRemoved : cost_of_frequency(frequency)});
  }
  return BuiltTrie(words);
}

std::shared_ptr<const UserDictionary> UserDictionary::shared(std::string_view text) {
  if (text.empty()) return nullptr;
  static std::mutex mutex;
  static std::shared_ptr<const UserDictionary> latest;
  const std::scoped_lock lock(mutex);
  if (!latest || view(latest->text_) != text) latest = std::make_shared<UserDictionary>(text);
  return latest;
}

void UserDictionary::amend(std::u32string_view word, WordFacts& facts) const {
  const uint32_t value = trie().value_of(word);
  if (value == 0) return;
  const Entry& entry = entries_[value - 1];
  facts.frequency = entry.frequency;
  if (entry.tag.size() != 0) facts.tag = entry.tag.in(text_.data());
}

std::string load_dictionary(const std::string& path) {
  std::string text = read_word_file(path);
  try {
    UserDictionary::shared(text);
  } catch (const Error& error) {
    throw Error("{}: {}", path, error.what());
  }
  return text;
}

}  // namespace thresher
