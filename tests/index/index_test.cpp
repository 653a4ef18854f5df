#include <gtest/gtest.h>

#include <atomic>
#include <random>
#include <thread>

#include "index/index_check.h"
#include "index/scratch_index.h"

namespace thresher {
namespace {

// Mostly short, some longer than a block of the store, and one with over 65,535 of a word.
TestDocuments varied_documents(size_t count) {
  std::mt19937 random(1);
  TestDocuments documents;
  for (size_t number = 0; number < count; ++number) {
    std::string text;
    for (size_t left = number % 400 == 7 ? 6000 : random() % 40; left > 0; --left) {
      text += fmt::format("w{} ", random() % (1 + (random() % 300)));
    }
    for (size_t left = number == 500 ? 70'000 : 0; left > 0; --left) text += "w0 ";
    documents.push_back(
        {fmt::format("a rather long id {}", number), text + "end", number % 3 == 0 ? "w1 w2" : ""});
  }
  return documents;
}

std::string only_segment(const std::string& path) {
  const IndexReader index(path);
  verify_index(index);
  EXPECT_EQ(index.segments().size(), 1);
  return contents_of(index.segments()[0].segment->path());
}

class Index : public testing::Test {
 protected:
  WithoutSyncs quick;
  ScratchFolder scratch;
  std::string folder = scratch / "index";
};

TEST_F(Index, BytesDoNotDependOnBatches) {
  const TestDocuments documents = varied_documents(2000);
  append(folder, documents);
  for (const size_t bytes : {4 * kKiB, 50 * kKiB}) {
    const std::string other = scratch / std::to_string(bytes);
    append(other, documents, bytes);
    EXPECT_TRUE(only_segment(other) == only_segment(folder));
  }
}

TEST_F(Index, AMergeGivesTheBytesOfAFreshSegment) {
  const TestDocuments documents = varied_documents(2000);
  TestDocuments kept;
  IndexWriter writer(folder, WriteMode::kCreate);
  for (auto part = documents.begin(); part != documents.end(); part += 200) {
    add_documents(writer, {part, part + 200});
  }
  for (size_t number = 0; number < documents.size(); ++number) {
    if (number % 7 == 3) {
      EXPECT_TRUE(writer.remove(documents[number].id));
    } else {
      kept.push_back(documents[number]);
    }
  }
  commit(writer);
  append(scratch / "fresh", kept);
  EXPECT_TRUE(only_segment(folder) == only_segment(scratch / "fresh"));
}

TEST_F(Index, AThousandAppendsLeaveFewSegments) {
  size_t most = 0;
  for (int number = 0; number < 1000; ++number) {
    append(folder, {{std::to_string(number), fmt::format("all w{}", number)}});
    most = std::max(most, IndexReader(folder).segments().size());
  }
  EXPECT_LE(most, 10);
  const IndexReader index(folder);
  EXPECT_EQ(index.document_frequency("all"), 1000);
  EXPECT_EQ(listing_of(index)[617], "617 all w617");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}),
            1 + index.segments().size());
}

TEST_F(Index, AReaderKeepsItsCommitAndReopensCheaply) {
  append(folder, varied_documents(100));
  const IndexReader old(folder);
  EXPECT_TRUE(old.is_current());
  append(folder, {{"a rather long id 5", "changed"}});
  EXPECT_FALSE(old.is_current());
  const std::shared_ptr<const IndexReader> current = old.reopened();
  EXPECT_EQ(current->segments()[0].segment, old.segments()[0].segment);
  EXPECT_EQ(old.find("a rather long id 5"), DocumentNumber{5});
  EXPECT_EQ(current->find("a rather long id 5"), DocumentNumber{100});
  EXPECT_EQ(current->find("a rather long id"), std::nullopt);
  EXPECT_EQ(current->document_frequency("end"), 99);
  EXPECT_THROW(DocumentReader(*current).document(DocumentNumber{5}), Error);
  EXPECT_THROW(DocumentReader(*current).document(DocumentNumber{101}), Error);

  commit(IndexWriter(folder, WriteMode::kReplace));
  EXPECT_EQ(old.reopened()->documents(), 0);
  EXPECT_EQ(listing_of(old).size(), 100);
}

TEST_F(Index, ReadersSeeWholeCommitsDuringWrites) {
  const auto round = [](int number) -> TestDocuments {
    return {{"first", std::to_string(number)}, {"second", std::to_string(number)}};
  };
  append(folder, round(0));
  std::atomic<bool> done = false;
  const std::jthread writer([&] {
    for (int number = 1; number <= 200; ++number) append(folder, round(number));
    done = true;
  });
  for (bool last = false; !last;) {
    last = done;
    const std::vector<std::string> listing = listing_of(IndexReader(folder));
    ASSERT_EQ(listing.size(), 2);
    ASSERT_EQ(listing[0].substr(6), listing[1].substr(7));
    ASSERT_TRUE(!last || listing[0] == "first 200");
  }
}

}  // namespace
}  // namespace thresher
