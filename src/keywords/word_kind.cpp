#include "keywords/word_kind.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <string>
#include <unordered_map>

#include "text/characters.h"
#include "text/utf8.h"

namespace thresher {
namespace {

// Regular forms of the English verbs and nouns are found from these.
constexpr std::string_view kVerbs =
    "accept achieve add affect agree aim allow analyse analyze announce appear apply argue arise "
    "ask assess assume avoid begin began believe bring brought call came carry cause choose chosen "
    "come compare concern conclude confirm consider consist contain continue create decide define "
    "demonstrate depend derive describe determine develop discuss employ enable ensure establish "
    "evaluate examine exist expect explain explore extend fail fall fell feel felt find follow "
    "found gave give given go goes gone happen held help highlight hold identify illustrate imply "
    "improve include incorporate increase indicate introduce investigate involve keep kept knew "
    "know known lead led leave let like look made maintain make mean meant meet mention need "
    "obtain occur offer outline perform prefer present prevent produce propose prove provide put "
    "reach receive reduce refer regard relate rely remain represent require reveal said satisfy "
    "saw say see seek seen send sent serve show shown solve specify suggest take taken tell tend "
    "think thought told took try turn understand use utilize verify want went write written wrote "
    "yield bought broke buy caught eat grew grow grown heard hear lose lost met paid ran rose sat "
    "sell sold speak spoke spend spent stay stood threw wait won";
constexpr std::string_view kVagueNouns =
    "ability account advantage amount approach article aspect author basis case day detail example "
    "fact issue kind lot manner month number paper part people percent possibility purpose reason "
    "respect result study term thing today tomorrow type variety way week work year yesterday "
    "monday tuesday wednesday thursday friday saturday sunday";
constexpr std::string_view kFillers =
    "able additional appropriate available bad best better big certain considerable corresponding "
    "current different due earlier easy effective efficient entire existing good great greater "
    "important interesting large larger last later likely little main major necessary new next "
    "novel overall particular possible previous recent relevant significant similar simple small "
    "smaller special specific sufficient suitable typical useful usual various whole first second "
    "third two three four five six seven eight nine ten hundred thousand million billion";
// These are listed in each form that is common.
constexpr std::string_view kOtherVagueNouns =
    "год года году годы годов годах лет время времени раз раза день дня дней человек человека люди "
    "людей дело дела деле случае случай образом словам слова вопрос вопросы вопроса часть части "
    "числе например сегодня вчера млн млрд тыс руб счет результате рамках стороны мнению данным "
    "方法 问题 研究 分析 结果 方面 情况 作用 影响 基础 过程 特点 意义 目的 结论 本文 文章 时候";
constexpr std::string_view kOtherVerbs =
    "进行 提出 采用 具有 表明 探讨 介绍 利用 实现 提高 得到 建立 提供 存在 使用 给出 发现 认为 "
    "表示 "
    "成为 包括 需要 结合 针对 基于 阐述";
constexpr std::string_view kBeforeVerbs =
    "to i we you he she it they who which that can cannot could may might must shall should will "
    "would not also be been is are was were has have had then";
constexpr std::string_view kBeforeSingulars = "a an another each every this";
constexpr std::string_view kBeforeNouns = "the these those my your his her its our their them him";

using Lexicon = std::unordered_map<std::string_view, WordKind>;

Lexicon make_lexicon(std::initializer_list<std::pair<std::string_view, WordKind>> lists) {
  Lexicon lexicon;
  for (const auto& [list, kind] : lists) {
    for (const auto word : std::views::split(list, ' ')) {
      lexicon.emplace(std::string_view(word.begin(), word.end()), kind);
    }
  }
  return lexicon;
}

std::optional<WordKind> listed(std::string_view word) {
  static const Lexicon kLexicon = make_lexicon({{kVerbs, WordKind::kVerb},
                                                {kOtherVerbs, WordKind::kVerb},
                                                {kVagueNouns, WordKind::kVague},
                                                {kOtherVagueNouns, WordKind::kVague},
                                                {kFillers, WordKind::kFiller}});
  const auto found = kLexicon.find(word);
  return found == kLexicon.end() ? std::nullopt : std::optional(found->second);
}

// At least three bytes must stand before the ending.
bool ends_in(std::string_view word, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [word](std::string_view ending) {
    return word.size() >= ending.size() + 3 && word.back() == ending.back() &&
           word.ends_with(ending);
  });
}

std::optional<WordKind> listed_base_form(std::string_view word) {
  using Endings = std::pair<std::string_view, std::string_view>;
  constexpr auto kInflections = std::to_array<Endings>({{"s", ""},
                                                        {"es", ""},
                                                        {"ies", "y"},
                                                        {"ed", ""},
                                                        {"ed", "e"},
                                                        {"ied", "y"},
                                                        {"ing", ""},
                                                        {"ing", "e"}});
  for (const auto& [ending, base_ending] : kInflections) {
    if (!word.ends_with(ending)) continue;
    std::string base(word.substr(0, word.size() - ending.size()));
    const std::optional<WordKind> kind = listed(base += base_ending);
    if (kind == WordKind::kVerb || (kind == WordKind::kVague && word.back() == 's')) return kind;
  }
  return std::nullopt;
}

WordKind english_kind(std::string_view word) {
  if (const std::optional<WordKind> kind = listed_base_form(word)) return *kind;
  if (ends_in(word, {"ing"})) return WordKind::kGerund;
  if (ends_in(word, {"ed"}) && !word.ends_with("eed")) return WordKind::kParticiple;
  if (ends_in(word, {"ly"}) && !ends_in(word, {"ply", "ily", "bly", "aly"})) {
    return WordKind::kFiller;
  }
  if (ends_in(word, {"al", "ic", "ive", "ous", "able", "ible", "ful", "less", "ular", "ear"})) {
    return WordKind::kAdjective;
  }
  if (ends_in(word, {"s"}) && !ends_in(word, {"ss", "us", "is", "ics"})) return WordKind::kPlural;
  return WordKind::kNoun;
}

WordKind russian_kind(std::string_view word) {
  if (ends_in(word,
              {"ый",  "ая",  "ое",  "ые",   "ого",  "ому",  "ых",  "ым",  "ыми",  "ую",  "яя",
               "юю",  "его", "ему", "ими",  "кий",  "кие",  "ких", "ким", "щий",  "щие", "щих",
               "щей", "ший", "шие", "ских", "ской", "ском", "ной", "вой", "ьном", "нном"})) {
    return WordKind::kRussianAdjective;
  }
  if (ends_in(word, {"ать", "ять", "ить", "еть", "уть", "ся",  "лась", "лись", "лось",
                     "ает", "яет", "ует", "еет", "ают", "яют", "уют",  "ил",   "ила",
                     "или", "ило", "вал", "зал", "ала", "али", "ало",  "аем",  "рит"})) {
    return WordKind::kVerb;
  }
  if (ends_in(word, {"ьно", "нно", "тно", "чно", "жно", "вно", "ски"})) return WordKind::kFiller;
  return WordKind::kRussianNoun;
}

WordKind han_kind(std::string_view tag, bool one_character) {
  const char group = tag.empty() ? 'n' : tag[0];
  if (group == 'm' || group == 'q') return WordKind::kNumber;
  if (std::string_view("cdefoprtuy").find(group) != std::string_view::npos) {
    return WordKind::kFiller;
  }
  if (one_character) return group == 'v' ? WordKind::kLetter : WordKind::kHanCharacter;
  if (group == 'v' && tag != "vn") return WordKind::kHanAction;
  if (group == 'a' || group == 'b' || group == 'z' || group == 'i') return WordKind::kHanModifier;
  return group == 'n' && tag != "n" ? WordKind::kHanName : WordKind::kHanNoun;
}

}  // namespace

WordKind kind_of(std::string_view word, const Dictionary& dictionary) {
  const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
  const auto digits = static_cast<size_t>(std::ranges::count_if(word, is_digit));
  if (is_digit(word[0]) && 2 * digits >= word.size() - 1 && word != "2d" && word != "3d") {
    return WordKind::kNumber;
  }
  if (const std::optional<WordKind> kind = listed(word)) return *kind;

  uint32_t first_end = 0;
  const char32_t first = next_character(word, first_end);
  const bool one_character = first_end == word.size();
  if (first >= 0x2E80 && folded_kind(first) == CharacterKind::kHan) {
    return han_kind(dictionary.describe(word).tag, one_character);
  }
  if (one_character) return WordKind::kLetter;
  if (first >= U'а' && first <= U'я') return russian_kind(word);
  return english_kind(word);
}

WordKind kind_after(std::string_view stop_word) {
  static const Lexicon kCues = make_lexicon({{kBeforeVerbs, WordKind::kVerb},
                                             {kBeforeSingulars, WordKind::kNoun},
                                             {kBeforeNouns, WordKind::kPlural}});
  const auto found = kCues.find(stop_word);
  return found == kCues.end() ? WordKind::kParticle : found->second;
}

}  // namespace thresher
