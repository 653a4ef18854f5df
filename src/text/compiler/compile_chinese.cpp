// Writes the tables of text/chinese_data.h.
// Usage: compile_chinese JIEBA_FOLDER OPENCC_CHARACTERS.txt OUTPUT
#include <algorithm>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "base/file.h"
#include "text/chinese_data.h"
#include "text/compiler/word_rules.h"
#include "text/utf8.h"

namespace thresher {
namespace {

using Folds = std::map<char32_t, char32_t>;

std::string read_text(const std::string& path) { return std::string(view(read_file(path))); }

// A line is a traditional character and its simplified forms, the usual one first.
Folds read_folds(const std::string& path) {
  Folds folds;
  std::istringstream lines(read_text(path));
  for (std::string line; std::getline(lines, line);) {
    const std::u32string characters = decode(line);
    if (characters.size() < 3 || characters[1] != '\t') continue;
    if (characters[0] != characters[2]) folds[characters[0]] = characters[2];
  }
  if (folds.empty()) throw Error("{}: no characters", path);
  // What is folded must not fold again.
  for (auto& [from, to] : folds) {
    if (folds.contains(to)) to = folds.at(to);
    if (folds.contains(to)) throw Error("{}: a chain of three characters", path);
  }
  return folds;
}

char32_t fold(const Folds& folds, char32_t character) {
  if (character >= 'A' && character <= 'Z') return character - 'A' + 'a';
  const auto found = folds.find(character);
  return found == folds.end() ? character : found->second;
}

// Of the spellings that fold to one word, the commonest counts. The keys point into `words`.
Entries read_entries(const std::string& path, const Folds& folds,
                     std::deque<std::u32string>& words) {
  Entries entries;
  std::istringstream fields(read_text(path));
  Entry entry;
  for (std::string spelling; fields >> spelling >> entry.frequency >> entry.tag;) {
    std::u32string& word = words.emplace_back(decode(spelling));
    for (char32_t& character : word) character = fold(folds, character);
    Entry& kept = entries[word];
    if (entry.frequency > kept.frequency) kept = entry;
  }
  if (!fields.eof()) throw Error("{}: a line is not a word, a frequency and a tag", path);
  return entries;
}

// A compound too long for its cuts to be recorded gets no cost, so its parts are found instead.
TrieWord word_for(std::u32string_view text, const Entries& entries, std::vector<TagName>& tags) {
  const Entry& entry = entries.at(text);
  TagName tag{};
  entry.tag.copy(tag.data(), tag.size() - 1);
  const auto number = static_cast<uint32_t>(std::ranges::find(tags, tag) - tags.begin());
  if (number == tags.size()) tags.push_back(tag);
  uint64_t cuts = 0;
  for (const std::u32string_view part : parts_of(text, entries)) {
    if (part.data() != text.data()) cuts |= uint64_t{1} << (part.data() - text.data() - 1);
  }
  return {.text = text,
          .value = (entry.frequency << kTagBits) | number,
          .cost = std::in_range<Cuts>(cuts) ? cost_of_frequency(entry.frequency) : kNoWord,
          .cuts = static_cast<Cuts>(cuts)};
}

// Calls `visit(outer key, key, cost)` for each number in a Python dictionary of logarithms. A key
// is a letter or a \u escape.
template <class Visit>
void read_logarithms(const std::string& path, Visit visit) {
  const std::string text = read_text(path);
  char32_t outer = 0;
  for (size_t end = 0; (end = text.find("': ", end + 1)) != std::string::npos;) {
    const bool escaped = text[end - 2] != '\'';
    const auto key = static_cast<char32_t>(escaped ? std::stoi(text.substr(end - 4, 4), nullptr, 16)
                                                   : text[end - 1]);
    if (text[end + 3] == '{') {
      outer = key;
    } else {
      const double cost = -std::stod(text.substr(end + 3, 32)) * kCostScale;
      visit(outer, key, static_cast<Cost>(std::lround(std::fmin(cost, kNoWord))));
    }
  }
}

size_t place_of(char32_t letter) { return std::u32string_view(U"BMES").find(letter); }

constexpr PlaceCosts kImpossible = {kNoWord, kNoWord, kNoWord, kNoWord};

std::vector<PlaceCosts> read_transitions(const std::string& folder) {
  std::vector<PlaceCosts> transitions(5, kImpossible);
  read_logarithms(folder + "/prob_trans.py", [&](char32_t from, char32_t to, Cost cost) {
    transitions.at(place_of(from)).at(place_of(to)) = cost;
  });
  read_logarithms(folder + "/prob_start.py", [&](char32_t /*none*/, char32_t to, Cost cost) {
    transitions.back().at(place_of(to)) = cost;
  });
  return transitions;
}

std::vector<PlaceCosts> read_emissions(const std::string& folder, const Folds& folds,
                                       const Trie& trie, const Entries& entries) {
  std::vector<PlaceCosts> emissions(std::ranges::max(trie.codes) + 1, kImpossible);
  read_logarithms(folder + "/prob_emit.py", [&](char32_t place, char32_t character, Cost cost) {
    character = fold(folds, character);
    const Code code = trie.code_of(character);
    if (code == 0 || stands_alone(character, entries)) return;
    Cost& kept = emissions[code].at(place_of(place));
    kept = std::min(kept, cost);
  });
  // A character that the model has never seen stays single.
  for (PlaceCosts& costs : emissions) {
    if (costs == kImpossible) costs[kSingle] = 0;
  }
  return emissions;
}

template <class... Arrays>
void write_arrays(const std::string& path, const Arrays&... arrays) {
  Bytes out;
  for (const std::string_view bytes : {bytes_of(std::span(arrays))...}) {
    put_fixed<uint64_t>(out, bytes.size());
    out.append(bytes);
    out.resize((out.size() + 7) / 8 * 8, 0);
  }
  File file = File::create(path);
  file.write(view(out));
  file.close();
}

void compile(const std::string& jieba, const std::string& opencc, const std::string& output) {
  const Folds folds = read_folds(opencc);
  std::deque<std::u32string> spellings;
  const Entries entries = read_entries(jieba + "/dict.txt", folds, spellings);
  std::vector<TagName> tags;
  std::vector<TrieWord> words;
  words.reserve(spellings.size());
  for (const std::u32string& text : spellings) words.push_back(word_for(text, entries, tags));
  const BuiltTrie built(words);
  const Trie trie = built.trie();
  std::vector<Simplification> simplifications;
  for (const auto& [from, to] : folds) simplifications.push_back({from, to});
  std::filesystem::remove(output);
  write_arrays(output, trie.codes, trie.nodes, trie.values, tags,
               read_transitions(jieba + "/finalseg"),
               read_emissions(jieba + "/finalseg", folds, trie, entries), simplifications);
}

}  // namespace
}  // namespace thresher

int main(int count, char** arguments) try {
  if (count != 4) throw thresher::Error("expected JIEBA_FOLDER OPENCC_CHARACTERS.txt OUTPUT");
  thresher::compile(arguments[1], arguments[2], arguments[3]);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "compile_chinese: {}\n", error.what());
  return 1;
}
