#include "classify/classifier.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <thread>

#include "base/file.h"
#include "classify/predictor.h"

namespace thresher {
namespace {

std::string stored(const std::string& algorithm) {
  return std::string(view(read_file("stored/classifier-" + algorithm + "-1.model")));
}

TEST(KeyTable, NumbersKeysAsAMapDoes) {
  std::mt19937_64 random(1);
  KeyTable table;
  std::map<uint64_t, uint32_t> expected;
  for (int round = 0; round < 100; ++round) {
    std::vector<uint64_t> keys(random() % 300);
    for (uint64_t& key : keys) key = (1 + (random() % 9000)) << 8;
    std::vector<uint32_t> numbers(keys.size());
    table.find(keys, numbers.data());
    for (size_t index = 0; index < keys.size(); ++index) {
      const auto known = expected.find(keys[index]);
      ASSERT_EQ(numbers[index], known == expected.end() ? KeyTable::kAbsent : known->second);
    }
    table.intern(keys, numbers.data());
    for (size_t index = 0; index < keys.size(); ++index) {
      ASSERT_EQ(numbers[index], expected.emplace(keys[index], expected.size()).first->second);
    }
  }
}

TEST(Predictor, TakesAnyBytesAndPointsInsideThem) {
  const Classifier classifier = Classifier::from_bytes(stored("nbsvm"), "model");
  const std::vector<std::string> pieces = {"win",    "c",  "а",  "ᴡ",     " ",    "-",
                                           "中",     "奖", "\n", "ﬁ",     "\xFF", "\xE4\xB8",
                                           "\u200B", "1",  "!",  "\u0301"};
  Predictor predictor(classifier);
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string message;
    for (size_t left = random() % 12; left > 0; --left) message += pieces[random() % pieces.size()];
    const Prediction prediction = predictor.predict(message);
    const std::span<const double> chances = prediction.probabilities;
    ASSERT_NEAR(std::accumulate(chances.begin(), chances.end(), 0.0), 1, 1e-12);
    const std::span<const Evidence> evidence = predictor.explain(message, prediction, SIZE_MAX);
    ASSERT_EQ(evidence.empty(), prediction.blind);
    for (const Evidence& feature : evidence) {
      ASSERT_LE(feature.source.begin, feature.source.end);
      ASSERT_LE(feature.source.end, message.size());
    }
  }
}

TEST(Classifier, ServesManyThreadsAlike) {
  const Classifier classifier = Classifier::from_bytes(stored("nbsvm"), "model");
  const auto score = [&classifier](std::vector<double>& scores) {
    Predictor predictor(classifier);
    for (int number = 0; number < 2000; ++number) {
      scores.push_back(predictor.predict("ᴡɪɴ 中-奖 " + std::to_string(number)).probability());
    }
  };
  std::vector<std::vector<double>> scores(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(scores.size());
    for (std::vector<double>& own : scores) threads.emplace_back(score, std::ref(own));
  }
  std::vector<double> alone;
  score(alone);
  for (const std::vector<double>& own : scores) EXPECT_EQ(own, alone);
}

// The checksum is made good, so that only the reader's own checks stand in the way.
TEST(Classifier, RefusesOrSurvivesAnyChangedByte) {
  for (const std::string algorithm : {"nb", "nbsvm"}) {
    const std::string file = stored(algorithm);
    const std::string sound(open_frame(file, kClassifierFile, "model", Verify::kChecksum).contents);
    size_t refused = 0;
    for (size_t place = 0; place < sound.size(); ++place) {
      for (const int flip : {0x01, 0x40, 0xFF}) {
        std::string contents = sound;
        contents[place] = static_cast<char>(contents[place] ^ flip);
        BytesSink damaged;
        FrameWriter frame(damaged, kClassifierFile);
        frame.write(contents);
        frame.finish();
        try {
          const Classifier classifier = Classifier::from_bytes(damaged.contents(), "model");
          EXPECT_TRUE(std::isfinite(Predictor(classifier).predict("win cash").probability()));
        } catch (const Error&) {
          ++refused;
        }
      }
    }
    EXPECT_GT(refused, 0);
  }
}

}  // namespace
}  // namespace thresher
