// Pruned search against brute force, over random queries, segments, appends and deletes.
#include <gtest/gtest.h>

#include <map>

#include "index/index_check.h"
#include "index/scratch_index.h"
#include "search/brute_force.h"
#include "search/searcher.h"

namespace thresher {
namespace {

constexpr auto kParameters = std::to_array<Bm25Parameters>(
    {{}, {}, {}, {0.9, 0.4}, {2, 0.9}, {0, 0.75}, {1.2, 0}, {1.2, 1}, {100, 0.75}});

// The parameter is the seed.
class Ranking : public testing::TestWithParam<uint32_t> {
 protected:
  // Some have the id of an earlier document. Each call has its own typical length, so the segments'
  // means differ from the index's.
  void add_some() {
    const int longest = 4 << dice.below(4);
    TestDocuments added;
    std::set<std::string> ids;
    for (int left = dice.below(2) == 0 ? 1 + dice.below(40) : dice.below(1500); left >= 0; --left) {
      const bool replaces = !documents_.empty() && dice.below(50) == 0;
      const std::string id =
          replaces ? documents_[dice.below(documents_.size())].id : std::to_string(next_id_++);
      if (!ids.insert(id).second) continue;
      const Field title = dice.words(dice.below(2) * dice.below(4));
      const Field text = dice.words(dice.below(dice.below(100) == 0 ? 400 : longest));
      if (replaces) forget(id);
      documents_.push_back({id, {title, text}});
      added.push_back({id, text_of(text), text_of(title)});
    }
    append(folder_, added, 32 * kKiB);
  }

  void remove_some() {
    IndexWriter writer(folder_, WriteMode::kChange);
    for (int left = dice.below(1 + (documents_.size() / 15)); left > 0; --left) {
      const std::string id = documents_[dice.below(documents_.size())].id;
      EXPECT_TRUE(writer.remove(id));
      forget(id);
    }
    commit(writer);
  }

  void check_queries(int count) {
    const auto index = std::make_shared<const IndexReader>(folder_);
    verify_index(*index);
    ASSERT_EQ(index->documents(), documents_.size());
    places_.clear();
    for (const PlainDocument& document : documents_) {
      places_.emplace(*index->find(document.id), places_.size());
    }
    BruteForce brute_force(documents_);
    QueryAnalyser analyser(index->settings());
    for (; count > 0 && !HasFailure(); --count) {
      const PlainQuery plain = dice.query();
      const Bm25Parameters parameters = kParameters[dice.below(kParameters.size())];
      SCOPED_TRACE(fmt::format("{} with k1 {}, b {}", plain.text(), parameters.k1, parameters.b));
      brute_force.set(parameters);
      const Query query = parse_query(plain.text(), true, analyser);
      check(QueryPlan(*index, query, parameters), brute_force.scores(plain));
    }
  }

  Dice dice{GetParam()};

 private:
  void forget(const std::string& id) {
    documents_.erase(std::ranges::find(documents_, id, &PlainDocument::id));
  }

  // The whole ranking has to be that of brute force, and each shorter one exactly its start.
  void check(const QueryPlan& plan, const BruteForce::Scores& expected) {
    const std::vector<RankedDocument> all = plan.best(documents_.size() + 1);
    ASSERT_EQ(all.size(),
              expected.size() - std::count(expected.begin(), expected.end(), std::nullopt));
    ASSERT_EQ(plan.count(), all.size());
    for (size_t rank = 0; rank < all.size(); ++rank) {
      const size_t place = places_.at(all[rank].number);
      ASSERT_NEAR(all[rank].score, expected[place].value_or(-1), 1e-8);
      ASSERT_TRUE(
          rank == 0 || all[rank - 1].score > all[rank].score ||
          (all[rank - 1].score == all[rank].score && places_.at(all[rank - 1].number) < place));
    }
    for (const size_t count : {1, 10, 2 + dice.below(60)}) {
      const std::vector<RankedDocument> best = plan.best(count);
      ASSERT_EQ(best.size(), std::min(count, all.size()));
      for (size_t rank = 0; rank < best.size(); ++rank) {
        ASSERT_EQ(best[rank].number, all[rank].number) << "rank " << rank << " of " << count;
        ASSERT_EQ(best[rank].score, all[rank].score);
      }
    }
    if (all.empty()) return;
    const RankedDocument one = all[dice.below(all.size())];
    double sum = 0;
    for (const ScorePart& part : plan.explain(one.number).parts) sum += part.score;
    ASSERT_EQ(sum, one.score);
  }

  WithoutSyncs quick_;
  ScratchFolder scratch_;
  std::string folder_ = scratch_ / "index";
  std::vector<PlainDocument> documents_;
  std::map<DocumentNumber, size_t> places_;  // In documents_.
  int next_id_ = 0;
};

TEST_P(Ranking, EqualsBruteForce) {
  for (int step = 0; step < 6; ++step) {
    if (step != 0 && dice.below(3) == 0) {
      remove_some();
    } else {
      add_some();
    }
    check_queries(30);
  }
}

uint32_t seeds() {
  const char* const wanted = std::getenv("THRESHER_TEST_SEEDS");
  return wanted == nullptr ? 8 : std::stoul(wanted);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Ranking, testing::Range(0U, seeds()));

}  // namespace
}  // namespace thresher
