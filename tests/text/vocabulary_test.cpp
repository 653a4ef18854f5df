#include "text/vocabulary.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <string>
#include <vector>

namespace thresher {
namespace {

TEST(Vocabulary, NumbersWordsOfAnyLengthAsAMapDoes) {
  std::mt19937 random(1);
  std::string bytes(20'000, ' ');
  for (char& byte : bytes) byte = "\0ab"[random() % 3];
  std::vector<ByteRange> words(30'000);
  for (ByteRange& word : words) {
    word.begin = static_cast<uint32_t>(random() % (bytes.size() - 40));
    word.end = word.begin + static_cast<uint32_t>(random() % 20);
  }

  Vocabulary vocabulary;
  vocabulary.intern("forgotten");
  vocabulary.clear();
  std::vector<TermId> ids(words.size());
  vocabulary.intern(bytes.data(), words, ids.data());

  std::map<std::string_view, size_t> expected;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = words[index].in(bytes.data());
    ASSERT_EQ(number(ids[index]), expected.emplace(word, expected.size()).first->second);
    ASSERT_EQ(vocabulary[ids[index]], word);
    ASSERT_EQ(vocabulary.intern(word), ids[index]);
  }
}

}  // namespace
}  // namespace thresher
