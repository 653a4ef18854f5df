#include "text/byte_scan.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cctype>
#include <random>
#include <string>
#include <vector>

namespace thresher {
namespace {

struct Scanned {
  std::string folded;
  std::vector<uint32_t> edges;
  std::vector<uint64_t> hard;
};

// The fold of the Russian letter that starts `text`, or nothing if none does.
std::string folded_russian(std::string_view text, Tokenizer tokenizer) {
  constexpr std::string_view kUpper = "АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ";
  constexpr std::string_view kLower = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя";
  for (size_t place = 0; place < kLower.size(); place += 2) {
    const std::string_view lower = kLower.substr(place, 2);
    if (text.starts_with(lower) || text.starts_with(kUpper.substr(place, 2))) {
      return std::string(lower == "ё" && tokenizer == Tokenizer::kUnicode ? "е" : lower);
    }
  }
  return "";
}

bool is_word_byte(unsigned char byte, Tokenizer tokenizer) {
  if (tokenizer == Tokenizer::kWhitespace) return std::isspace(byte) == 0;
  if (byte == '_') return tokenizer == Tokenizer::kSklearn || tokenizer == Tokenizer::kHadoop;
  return byte >= 0x80 ? reads_unicode(tokenizer) : std::isalnum(byte) != 0;
}

// The plain twin of the vector code.
Scanned scan_plainly(const std::string& text, Tokenizer tokenizer) {
  Scanned result{.hard = std::vector<uint64_t>(scan_blocks(text.size()))};
  for (uint32_t place = 0; place <= text.size(); ++place) {
    const bool word = place < text.size() && is_word_byte(text[place], tokenizer);
    if (word != (result.edges.size() % 2 == 1)) result.edges.push_back(place);
  }
  while (result.folded.size() < text.size()) {
    const size_t place = result.folded.size();
    const auto byte = static_cast<unsigned char>(text[place]);
    if (byte < 0x80 || !reads_unicode(tokenizer)) {
      result.folded +=
          static_cast<char>(tokenizer == Tokenizer::kWhitespace ? byte : std::tolower(byte));
    } else if (const std::string letter = folded_russian(text.substr(place, 2), tokenizer);
               !letter.empty()) {
      result.folded += letter;
    } else {
      result.folded += text[place];
      result.hard[place / kScanBlock] |= uint64_t{1} << (place % kScanBlock);
    }
  }
  return result;
}

Scanned scan_with_vectors(const std::string& text, Tokenizer tokenizer) {
  const size_t blocks = scan_blocks(text.size());
  std::string padded = ' ' + text;
  padded.resize((blocks * kScanBlock) + 2, ' ');
  Scanned result{std::string(blocks * kScanBlock, '?'), std::vector<uint32_t>(blocks * kScanBlock),
                 std::vector<uint64_t>(2 * blocks)};
  const ScanResult scan =
      scan_words(tokenizer, {padded.data() + 1, text.size(), result.folded.data(),
                             result.edges.data(), result.hard.data()});
  result.hard.resize(blocks);
  EXPECT_EQ(scan.any_hard, result.hard != std::vector<uint64_t>(blocks));
  result.folded.resize(text.size());
  result.edges.resize(2 * scan.runs);
  return result;
}

std::string random_text(std::mt19937& random) {
  std::string text;
  const size_t kinds = 1 + (random() % 4);
  for (const size_t size = random() % 200; text.size() < size;) {
    const auto byte = static_cast<char>(random());
    switch (random() % kinds) {
      case 0:
        text += text.size() % 2 == 0 ? 'Q' : ' ';  // As many words as there can be.
        break;
      case 1:
        text += static_cast<char>(byte & 0x7F);
        break;
      case 2:
        text += {static_cast<char>(0xD0 + (byte & 1)), static_cast<char>(0x80 + (random() % 64))};
        break;
      default:
        text += byte;
    }
  }
  return text;
}

TEST(ByteScan, EqualsItsPlainTwinOnEveryInstructionSet) {
  const int64_t supported = hwy::SupportedTargets() & HWY_TARGETS;
  ASSERT_NE(supported, 0);
  for (int64_t left = supported; left != 0; left &= left - 1) {
    const int64_t target = left & -left;
    hwy::SetSupportedTargetsForTest(target);
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
      const std::string text = random_text(random);
      for (const auto& [name, tokenizer] : kTokenizers) {
        SCOPED_TRACE(testing::Message() << hwy::TargetName(target) << ' ' << name << ' ' << round);
        const Scanned expected = scan_plainly(text, tokenizer);
        const Scanned actual = scan_with_vectors(text, tokenizer);
        ASSERT_EQ(actual.folded, expected.folded);
        ASSERT_EQ(actual.edges, expected.edges);
        ASSERT_EQ(actual.hard, expected.hard);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace thresher
