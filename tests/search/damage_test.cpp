// Every truncation and byte flip is found by the check, and none crashes or hangs a search.
#include <gtest/gtest.h>

#include "index/index_check.h"
#include "index/scratch_index.h"
#include "search/searcher.h"

namespace thresher {
namespace {

class Damage : public testing::Test {
 protected:
  // Has terms of one block and of several, packed and as bits, two fields, and a deletion.
  Damage() {
    TestDocuments documents;
    for (int number = 0; number < 280; ++number) {
      const bool is_far = number >= 130 && number < 270;
      documents.push_back(
          {std::to_string(number), is_far ? "a a" : "a b", number % 90 == 0 ? "c d c c c é" : ""});
    }
    append(folder, documents);
    append(folder, {{"7", "b c"}});
  }

  // Returns the number of hits.
  size_t search_all() const {
    Searcher searcher(std::make_shared<const IndexReader>(folder));
    size_t hits = 0;
    for (const char* query : {"a b c", R"("a a" "c c"~2 +a -d*)", R"(+b +"a b")"}) {
      hits += searcher.search(query, {.limit = 2, .count = true, .explain = true}).hits.size();
    }
    return hits;
  }

  // Calls `test` with each file damaged in each way in turn.
  template <class Test>
  void for_each_damage(Test test) {
    ASSERT_EQ(search_all(), 6);
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
      paths.push_back(entry.path());
    ASSERT_EQ(paths.size(), 3);
    for (const std::string& path : paths) {
      const std::string sound = contents_of(path);
      for (size_t place = 0; place < sound.size(); ++place) {
        SCOPED_TRACE(fmt::format("{}, byte {}", path, place));
        put_file(path, sound.substr(0, place));
        test();
        for (const int bits : {0xFF, 1 << (place % 8)}) {
          std::string flipped = sound;
          flipped[place] = static_cast<char>(flipped[place] ^ bits);
          put_file(path, flipped);
          test();
        }
      }
      put_file(path, sound);
    }
  }

  WithoutSyncs quick;
  ScratchFolder scratch;
  std::string folder = scratch / "index";
};

TEST_F(Damage, IsAlwaysFoundByTheCheckAndSurvivedBySearch) {
  size_t answered = 0;
  size_t refused = 0;
  for_each_damage([&] {
    EXPECT_THROW(verify_index(IndexReader(folder)), Error);
    try {
      search_all();
      ++answered;
    } catch (const Error& error) {
      EXPECT_TRUE(std::string_view(error.what()).starts_with(folder)) << error.what();
      ++refused;
    }
  });
  EXPECT_GT(answered, 0);
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace thresher
