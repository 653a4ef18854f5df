#include "classify/classifier.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <thread>

#include "base/file.h"
#include "classify/best_features.h"
#include "classify/predictor.h"

namespace thresher {
namespace {

std::string stored(const std::string& name) {
  return std::string(view(read_file("stored/classifier-" + name + ".model")));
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

TEST(BestFeatures, KeepsTheBestThatFitItsLimits) {
  for (const ModelLimits limits : {ModelLimits{100, 100'000}, ModelLimits{2000, 500}}) {
    std::mt19937 random(1);
    std::vector<std::pair<int, FeatureKey>> ranked;
    std::map<FeatureKey, size_t> sizes;
    Bytes stream;
    for (FeatureKey key = 1; key <= 3000; ++key) {
      std::vector<LabelCount> counts(1 + (random() % 9));
      for (size_t label = 0; label < counts.size(); ++label) counts[label] = {label, 1};
      ranked.emplace_back(key * 1999 % 3001, key);
      sizes[key] = counts.size();
      put_fixed(stream, static_cast<float>(ranked.back().first));
      put_feature(stream, key, counts);
    }
    std::ranges::sort(ranked, std::greater());
    std::vector<FeatureKey> expected;
    size_t entries = 0;
    for (const auto& [score, key] : ranked) {
      entries += sizes[key];
      if (expected.size() == limits.features || entries > limits.entries) break;
      expected.push_back(key);
    }
    std::ranges::sort(expected);
    BestFeatures best(limits, 9);
    best.write(view(stream));
    EXPECT_TRUE(std::ranges::equal(std::move(best).finish().keys(), expected));
  }
}

TEST(Predictor, TakesAnyBytesAndPointsInsideThem) {
  const Classifier classifier = Classifier::from_bytes(stored("nbsvm-1"), "model");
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
  const Classifier classifier = Classifier::from_bytes(stored("nbsvm-1"), "model");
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
  for (const std::string name : {"nb-1", "nbsvm-1", "nbsvm-2"}) {
    const std::string file = stored(name);
    const Frame opened = open_frame(file, kClassifierFile, "model", Verify::kChecksum);
    const std::string sound(opened.contents);
    FileKind kind = kClassifierFile;
    kind.version = opened.version;
    size_t refused = 0;
    for (size_t place = 0; place < sound.size(); ++place) {
      for (const int flip : {0x01, 0x40, 0xFF}) {
        std::string contents = sound;
        contents[place] = static_cast<char>(contents[place] ^ flip);
        BytesSink damaged;
        FrameWriter frame(damaged, kind);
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
