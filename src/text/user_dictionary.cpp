#include "text/user_dictionary.h"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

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

bool made_of(std::string_view field, std::string_view alphabet) {
  return !field.empty() && field.find_first_not_of(alphabet) == std::string_view::npos;
}

// No word for a line to pass over. Nothing for one that is not in this format.
std::optional<Line> parse_line(std::string_view text) {
  constexpr std::string_view kTag = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
  Line line{.word = take_field(text)};
  if (line.word.starts_with('#')) return Line();
  std::string_view field = take_field(text);
  if (made_of(field, "0123456789")) {
    line.frequency = kTotalFrequency;  // Stays if the number is too large.
    std::from_chars(field.begin(), field.end(), *line.frequency);
    field = take_field(text);
  }
  if (made_of(field, kTag)) line.tag = std::exchange(field, take_field(text));
  // jieba allows phrases such as "Edu Trust认证", which no term can equal.
  if (!field.empty() && std::ranges::all_of(line.word, is_ascii)) return Line();
  const bool from_table = line.word.find_first_of(",;\"") != std::string_view::npos;
  return field.empty() && !from_table ? std::optional(line) : std::nullopt;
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
    const std::optional<Line> parsed = parse_line(written);
    if (!parsed) {
      throw Error("line {}: '{}' is not WORD [FREQUENCY] [TAG]; put each word on a line of its own",
                  number, excerpt(written));
    }
    number += static_cast<size_t>(!text.substr(end).starts_with("\r\n"));
    const Line& line = *parsed;
    const std::u32string word = decode(folder.fold(line.word));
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
