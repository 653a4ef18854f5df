#include "text/compiler/word_rules.h"

#include <algorithm>
#include <array>

#include "text/chinese_data.h"

namespace thresher {
namespace {

using Text = std::u32string_view;
using Parts = std::vector<Text>;

// Affixes that leave a word's meaning as it is. Those that make a new thing of it are not here, so
// 浏览器, 信用卡 and 糖尿病 stay whole.
constexpr Text kPlaceSuffixes = U"省市县区镇乡村州站港府人";
constexpr Text kSuffixes =
    U"省市县区镇乡村州站港"                          // Places.
    U"们者员家队局部处厅委组团族派"                  // People and bodies.
    U"性化式型类率量度权业界系制级期史状法论额值数"  // Qualities and measures.
    U"语文奖赛节费色厂店街"                          // Kinds of thing that the stem names.
    U"上下中内外前后"                                // Positions.
    U"于着了过到出成为给在得的";                     // What follows a verb.
constexpr Text kPrefixes = U"不没很更最太较也还都就才再又这那该各每某本全总副在从对";
constexpr Text kLinks = U"之的和与";

constexpr Text kNumerals = U"〇零一二两三四五六七八九十百千万亿几数多余第";
constexpr Text kDeterminers = U"这那哪每各某该此";
constexpr Text kMeasures =
    U"个位名人种类次回场届任期代年月日号天周岁座层条只张本部件项家所支台辆架艘间套份批组队段句首篇"
    U"章"
    U"册卷集颗粒块片根把枚株棵匹头双对群排步米吨元斤里亩倍级等轮局杯瓶碗封幅门道";

// Rarer entries are too often fragments to count as the parts of others.
constexpr uint32_t kLeastPart = 10;
constexpr uint32_t kLeastPartOfName = 200;

bool has(Text set, char32_t character) { return set.find(character) != Text::npos; }

class Splitter {
 public:
  explicit Splitter(const Entries& entries) : entries_(entries) {}

  void split(Text word, Parts& out) const {
    const Parts parts = split_once(word);
    if (parts.empty()) out.push_back(word);
    for (const Text part : parts) split(part, out);
  }

 private:
  uint64_t frequency(Text word) const {
    const auto found = entries_.find(word);
    return found == entries_.end() ? 0 : found->second.frequency;
  }

  Parts split_once(Text word) const {
    const auto found = entries_.find(word);
    const auto is_han = [](char32_t character) { return character >= U'〇'; };
    if (found == entries_.end() || word.size() == 1 || !std::ranges::all_of(word, is_han))
      return {};
    const std::string_view tag = found->second.tag;
    if (tag == "m" || tag == "mq") {
      if (Parts parts = split_quantity(word); !parts.empty()) return parts;
    }
    if (word.size() == 2 && tag[0] == 'r' && has(kDeterminers, word[0]) &&
        has(kMeasures, word[1])) {
      return {word.substr(0, 1), word.substr(1)};
    }
    // Foreign and full names, idioms, descriptive words and units.
    constexpr auto kWhole = std::to_array<std::string_view>({"nrt", "nrfg", "i", "z", "q"});
    if (word.size() == 2 || std::ranges::count(kWhole, tag) != 0) return {};
    if (word.size() > 3) return split_compound(word, tag == "nr" ? kLeastPartOfName : kLeastPart);
    return tag == "nr" ? Parts() : split_affix(word, tag == "ns");
  }

  // 三 个, 第一 部分.
  Parts split_quantity(Text word) const {
    const size_t numerals = word.find_first_not_of(kNumerals);
    if (numerals == 0 || numerals == Text::npos || word == U"万岁") return {};
    const Text rest = word.substr(numerals);
    if (rest.size() == 1 ? !has(kMeasures, rest[0]) : frequency(rest) < kLeastPart) return {};
    return {word.substr(0, numerals), rest};
  }

  // 北京 市, 不 一样. The stem must not be much rarer than the whole.
  Parts split_affix(Text word, bool is_place) const {
    const Parts suffixed = {word.substr(0, 2), word.substr(2)};
    const Parts prefixed = {word.substr(0, 1), word.substr(1)};
    if (is_place) {
      const bool splits = has(kPlaceSuffixes, word[2]) && frequency(suffixed[0]) >= kLeastPart;
      return splits ? suffixed : Parts();
    }
    const uint64_t least = std::max<uint64_t>(kLeastPart, frequency(word) / 4);
    if (frequency(suffixed[0]) * frequency(suffixed[1]) >=
        frequency(prefixed[0]) * frequency(prefixed[1])) {
      return has(kSuffixes, word[2]) && frequency(suffixed[0]) >= least ? suffixed : Parts();
    }
    return has(kPrefixes, word[0]) && frequency(prefixed[1]) >= least ? prefixed : Parts();
  }

  // 人口 密度, 丝绸 之 路.
  Parts split_compound(Text word, uint32_t least) const {
    Parts parts = likeliest_parts(word);
    if (parts.size() == 3 && parts[1].size() == 1 && has(kLinks, parts[1][0])) return parts;
    const auto is_part = [&](const Text& part) {
      if (part.size() > 1) return frequency(part) >= least;
      return &part == &parts.back() && has(kSuffixes, part[0]);
    };
    if (!std::ranges::all_of(parts, is_part)) parts.clear();
    return parts;
  }

  // How `word` would be cut if it were not listed.
  Parts likeliest_parts(Text word) const {
    struct Way {
      uint32_t cost;
      size_t next;
    };
    std::vector<Way> ways(word.size() + 1);
    for (size_t begin = word.size(); begin-- > 0;) {
      ways[begin] = {UINT32_MAX, 0};
      for (size_t end = begin + 1; end <= word.size() && end - begin < word.size(); ++end) {
        const auto count = static_cast<double>(frequency(word.substr(begin, end - begin)));
        if (count == 0 && end > begin + 1) continue;
        const uint32_t cost = cost_of_frequency(std::max(count, 1.0)) + ways[end].cost;
        if (cost <= ways[begin].cost) ways[begin] = {cost, end};
      }
    }
    Parts parts;
    for (size_t begin = 0; begin < word.size(); begin = ways[begin].next) {
      parts.push_back(word.substr(begin, ways[begin].next - begin));
    }
    return parts;
  }

  const Entries& entries_;
};

}  // namespace

Parts parts_of(Text word, const Entries& entries) {
  Parts parts;
  Splitter(entries).split(word, parts);
  return parts;
}

bool stands_alone(char32_t character, const Entries& entries) {
  constexpr uint32_t kVeryCommon = 50'000;
  constexpr uint32_t kCommon = 10'000;
  // The tags of prepositions, conjunctions, adverbs, particles, verbs, pronouns, measures,
  // positions and numerals: what names are seldom made of.
  constexpr std::string_view kTags = "pcduvrqfm";
  const auto found = entries.find(Text(&character, 1));
  if (found == entries.end()) return false;
  const auto& [frequency, tag] = found->second;
  return frequency > (kTags.find(tag[0]) == std::string_view::npos ? kVeryCommon : kCommon);
}

}  // namespace thresher
