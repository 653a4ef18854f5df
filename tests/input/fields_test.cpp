// The options of InputOptions that jobs set for themselves: labels, lists, and their own names.
#include <gtest/gtest.h>
#include <unistd.h>

#include "input/read_all.h"

namespace thresher {
namespace {

class Fields : public testing::Test {
 protected:
  // Each record as "label=field|field", after "id:" if it has one of its own.
  std::vector<std::string> read(const std::string& name, std::string_view contents) {
    options.paths = {folder.write(name, contents)};
    return read();
  }
  std::vector<std::string> read() const {
    std::vector<std::string> shown;
    for (const ReadRecord& record : read_all(options).records) {
      std::string text = record.id.starts_with(folder.path()) ? "" : record.id + ':';
      text += record.label + '=';
      for (const std::string& field : record.fields)
        text += (text.ends_with('=') ? "" : "|") + field;
      shown.push_back(text);
    }
    return shown;
  }
  void expect_error(const std::string& name, std::string_view contents, std::string_view part) {
    try {
      read(name, contents);
      ADD_FAILURE() << "no error for " << contents;
    } catch (const Error& fault) {
      EXPECT_TRUE(std::string_view(fault.what()).find(part) != std::string::npos) << fault.what();
    }
  }
  void read_baskets() {
    options.read_titles = false;
    options.rows_are_lists = true;
    options.text_names = {"item", "--item-field", {"items.name", "items", "item", "product"}};
    options.id_names = {"order", "--order-field", {"order_id", "id"}};
  }

  ScratchFolder folder;
  InputOptions options;
};

using Shown = std::vector<std::string>;

TEST_F(Fields, LabelsComeFromTheUsualFields) {
  options.labels = LabelSource::kField;
  EXPECT_EQ(read("a.csv", "Message,Category\ntea, ham \n"), Shown{"ham=tea"});
  EXPECT_EQ(read("a.jsonl", R"({"text":"tea","class":1})"), Shown{"1=tea"});
  EXPECT_EQ(read("a.tsv", "ham\t\"tea\tjam\n\nspam\twin\"\n"),
            (Shown{"ham=\"tea\tjam", "spam=win\""}));
  options.label_field = "2";
  EXPECT_EQ(read("a.tsv", "tea\tham\n"), Shown{"ham=tea"});
}

TEST_F(Fields, ANamedTextFileHoldsLabelledLines) {
  options.named_text_is_lines = true;
  EXPECT_EQ(read("a.txt", "ham\ttea\n\n"), (Shown{"=ham\ttea", "="}));
  options.labels = LabelSource::kField;
  EXPECT_EQ(read("a.txt", "ham\ttea\n"), Shown{"ham=tea"});
}

TEST_F(Fields, ARecordNeedsOneLabel) {
  options.labels = LabelSource::kField;
  expect_error("a.jsonl", R"({"text":"tea","kind":"ham"})", "the fields are: text, kind");
  expect_error("a.jsonl", R"({"text":"tea","label":["a","b"]})", "more than one label");
  expect_error("a.csv", "label,text\nham,tea\n,jam\n", "a.csv:3: the record has no label");
  expect_error("a.tsv", "tea\njam\n", "--label-from");
  expect_error("a.txt", "tea", "--label-from");
}

TEST_F(Fields, LabelsComeFromNames) {
  folder.write("ham/2020/old.mail.txt", "tea");
  folder.write("spam/new.jsonl", R"({"text":"win","label":"other"})");
  options.paths = {folder.path()};
  options.labels = LabelSource::kFolder;
  EXPECT_EQ(read(), (Shown{"ham=tea", "spam=win"}));
  options.paths = {folder.path() + "/ham/2020/old.mail.txt", folder.path() + "/spam"};
  EXPECT_EQ(read(), (Shown{"2020=tea", "spam=win"}));
  options.labels = LabelSource::kFile;
  EXPECT_EQ(read(), (Shown{"old.mail=tea", "new=win"}));
}

TEST_F(Fields, RowsWithoutAHeaderAreLists) {
  read_baskets();
  EXPECT_EQ(read("a.csv", "tea\n\"jam, red\", milk,,\na,b,c,d,e\n"),
            (Shown{"=tea", "=jam, red|milk", "=a|b|c|d|e"}));
  EXPECT_EQ(read("a.csv", "tea;jam\nmilk\n"), (Shown{"=tea|jam", "=milk"}));
}

TEST_F(Fields, AJobHasItsOwnNamesAndWords) {
  read_baskets();
  EXPECT_EQ(read("a.csv", "Order ID,Price,PRODUCT\n007,1,tea\n"), Shown{"007:=tea"});
  expect_error("a.csv", "day,product\n1,tea\n", "no order field");
  expect_error("a.jsonl", R"({"items":[{"sku":1}]})", "items.sku. Choose one with --item-field");
}

TEST_F(Fields, AnArrayGivesAFieldForEachElement) {
  read_baskets();
  EXPECT_EQ(read("a.jsonl",
                 R"({"id":1.10,"items":[{"name":"tea","count":2},{"count":1,"name":7.0}]})"
                 "\n{\"items\":[\"a\",\"b\"]}\n{\"items\":[]}\n[\"c\",12345678901234567890123]"),
            (Shown{"1.10:=tea|7.0", "=a|b", "=", "=c|12345678901234567890123"}));
}

TEST_F(Fields, TitlesAreKeptEvenIfNotRead) {
  options.read_titles = false;
  for (const auto& [name, contents] : {std::pair("a.jsonl", R"({"title":"Tea","text":"hot"})"),
                                       {"a.html", "<title> Tea </title>hot"}}) {
    EXPECT_EQ(read(name, contents), Shown{"=hot"});
    EXPECT_EQ(read_all(options).records.at(0).title, "Tea");
  }
}

TEST_F(Fields, ALiveTableAnswersItsFirstRow) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const File reading(ends[0], "pipe");
  File writing(ends[1], "pipe");
  const File saved = File::standard_input();
  dup2(reading.descriptor(), STDIN_FILENO);
  const auto source = open_files({.paths = {"-"}, .format = InputFormat::kTsv, .live = true});
  for (const char* const text : {"tea", "jam"}) {
    writing.write(fmt::format("ham\t{}\n", text));
    const std::unique_ptr<Chunk> chunk = source->next(kMiB);
    EXPECT_EQ(chunk->next().front().fields.front(), text);
  }
  dup2(saved.descriptor(), STDIN_FILENO);
}

}  // namespace
}  // namespace thresher
