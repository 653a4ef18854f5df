#include "text/dictionary.h"

#include <algorithm>
#include <string>

#include "text/characters.h"
#include "text/user_dictionary.h"
#include "text/utf8.h"

namespace thresher {
namespace {

constexpr std::u32string_view kNumerals = U"0123456789〇零一二两三四五六七八九十百千万亿";
constexpr std::u32string_view kCommonSurnames =
    U"王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁"
    U"卢姚沈钟姜崔谭陆范汪廖韦贾夏邹孟熊秦邱尹薛闫段雷侯陶贺毛郝顾龚邵覃戴莫孔汤";

std::string_view guess_tag(std::u32string_view word) {
  if (word.find_first_not_of(kNumerals) == std::u32string_view::npos) return "m";
  const auto is_han = [](char32_t character) {
    return describe(character).kind == CharacterKind::kHan;
  };
  if (std::ranges::any_of(word, is_han)) {
    const bool name = word.size() <= 3 && kCommonSurnames.find(word[0]) != std::string_view::npos;
    return name ? "nr" : "n";
  }
  return std::ranges::any_of(word, is_latin) ? "eng" : "x";
}

}  // namespace

Dictionary::Dictionary(std::string_view user_words) : user_(UserDictionary::shared(user_words)) {}

WordFacts Dictionary::describe(std::string_view word) const {
  const std::u32string characters = decode(word);
  const ChineseData& data = chinese_data();
  WordFacts facts{};
  if (const uint32_t value = data.words.value_of(characters)) {
    facts = {data.tags[value % (1U << kTagBits)].data(), value >> kTagBits};
  }
  if (user_) user_->amend(characters, facts);
  if (facts.tag.empty()) facts.tag = guess_tag(characters);
  return facts;
}

}  // namespace thresher
