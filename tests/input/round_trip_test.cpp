// Random records, written in each format, come back whatever the chunk size; and damage to such a
// file has the same outcome whatever the chunk size.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <map>
#include <set>

#include "formats/avro_writer.h"
#include "formats/sequence_file_writer.h"
#include "input/read_all.h"

namespace thresher {
namespace {

using Texts = std::vector<std::string>;

// Made of what means something in one format or another.
std::string any_text() {
  static const Texts kParts = {"\"", "\"\"", ",",  ";",    "\t",
                               "\n", "\r\n", "\\", "\\\\", "{",
                               "}",  "[",    "]",  ":",    " ",
                               "é",  "茶",   "🍵", "<",    "&",
                               "id", "a",    "b",  "text", std::string(70, 'x')};
  std::string text;
  for (const std::string& part :
       *rc::gen::scale(0.2, rc::gen::container<Texts>(rc::gen::elementOf(kParts)))) {
    text += part;
  }
  return text;
}

std::string replaced(std::string_view text, const std::map<char, std::string>& replacements) {
  std::string out;
  for (const char byte : text) {
    out += replacements.contains(byte) ? replacements.at(byte) : std::string(1, byte);
  }
  return out;
}

std::string json_object(size_t id, std::string_view text) {
  const std::string escaped =
      replaced(text, {{'"', "\\\""}, {'\\', "\\\\"}, {'\n', "\\n"}, {'\r', "\\r"}, {'\t', "\\t"}});
  return fmt::format(R"({{"other":[{{"text":"{0}"}},1],"text":"{0}","id":{1}}})", escaped, id);
}

std::string write_json_lines(const Texts& texts) {
  std::string out;
  for (size_t id = 0; id < texts.size(); ++id) out += json_object(id, texts[id]) + '\n';
  return out;
}

std::string write_json(const Texts& texts) {
  std::string out = "[";
  for (size_t id = 0; id < texts.size(); ++id)
    out += (id > 0 ? ",\n" : "") + json_object(id, texts[id]);
  return out + "]\n";
}

template <char kDelimiter>
std::string write_table(const Texts& texts) {
  std::string out = fmt::format("text{}id\r\n", kDelimiter);
  for (size_t id = 0; id < texts.size(); ++id) {
    const bool is_plain = texts[id].find_first_of("\",;\t\r\n") == std::string::npos;
    out += is_plain ? texts[id] : '"' + replaced(texts[id], {{'"', "\"\""}}) + '"';
    out += fmt::format("{}{}\r\n", kDelimiter, id);
  }
  return out;
}

std::string write_avro(const Texts& texts) {
  BytesSink sink;
  AvroWriter writer(sink, R"({"type":"record","name":"R","fields":[
      {"name":"id","type":"long"},{"name":"text","type":"string"}]})");
  for (size_t id = 0; id < texts.size(); ++id) {
    Bytes record;
    put_avro_long(record, static_cast<int64_t>(id));
    put_avro_string(record, texts[id]);
    writer.add(view(record));
    if (id % 3 == 0) writer.finish();
  }
  writer.finish();
  return std::string(sink.contents());
}

std::string write_sequence_file(const Texts& texts) {
  BytesSink sink;
  SequenceFileWriter writer(sink);
  for (size_t id = 0; id < texts.size(); ++id) writer.add(std::to_string(id), texts[id]);
  writer.finish();
  return std::string(sink.contents());
}

struct Format {
  const char* name;
  std::string (*write)(const Texts&);
};

constexpr auto kFormats = std::to_array<Format>({
    {"a.jsonl", write_json_lines},
    {"a.json", write_json},
    {"objects.json", write_json_lines},
    {"commas.csv", write_table<','>},
    {"semicolons.csv", write_table<';'>},
    {"a.tsv", write_table<'\t'>},
    {"a.avro", write_avro},
    {"a.seq", write_sequence_file},
});

Texts any_texts() {
  return *rc::gen::scale(0.3, rc::gen::container<Texts>(rc::gen::exec(any_text)));
}

size_t any_chunk_size() { return *rc::gen::inRange<size_t>(1, 2000); }

RC_GTEST_PROP(RoundTrip, RecordsComeBackFromEveryFormat, ()) {
  const Texts texts = any_texts();
  std::vector<ReadRecord> expected;
  for (const std::string& text : texts)
    expected.push_back({std::to_string(expected.size()), {text}});
  const ScratchFolder folder;
  for (const auto& [name, write] : kFormats) {
    RC_LOG() << name << '\n';
    const std::string contents = write(texts);
    const ReadResult result = read_all({.paths = {folder.write(name, contents)}}, any_chunk_size());
    RC_ASSERT(result.records == expected);
    RC_ASSERT(result.stored_size == contents.size());
  }
}

RC_GTEST_PROP(RoundTrip, LinesKeepTheirNumbers, ()) {
  const ScratchFolder folder;
  std::string contents;
  std::vector<ReadRecord> expected;
  for (const std::string& text : any_texts()) {
    const std::string line = replaced(text, {{'\r', ""}, {'\n', ""}});
    contents += line + (*rc::gen::arbitrary<bool>() ? "\n" : "\r\n");
    expected.push_back({fmt::format("{}/a:{}", folder.path(), expected.size() + 1), {line}});
  }
  const InputOptions options{.paths = {folder.write("a", contents)}, .format = InputFormat::kLines};
  RC_ASSERT(read_all(options, any_chunk_size()).records == expected);
}

RC_GTEST_PROP(RoundTrip, FilesComeInByteOrderOfTheirPaths, ()) {
  const ScratchFolder folder;
  std::map<std::string, std::string> files;
  for (const std::string& text : any_texts()) {
    const std::string parent = *rc::gen::element<std::string>("", "a/", "a-b/", "a/b/", "é/", "B/");
    const std::string name = *rc::gen::element<std::string>("a.txt", "a0", "Z", "a-");
    files[folder.write(parent + name, text)] = text;
  }
  std::vector<ReadRecord> expected;
  expected.reserve(files.size());
  for (const auto& [path, text] : files) expected.push_back({path, {text}});
  RC_ASSERT(read_all({.paths = {folder.path()}}, any_chunk_size()).records == expected);
}

RC_GTEST_PROP(RoundTrip, EscapedTextSurvivesHtml, ()) {
  const std::string text =
      replaced(any_text(), {{' ', "_"}, {'\t', "_"}, {'\r', "_"}, {'\n', "_"}});
  const std::string page = "<p>" + replaced(text, {{'<', "&lt;"}, {'&', "<b>&amp;</b>"}});
  const ScratchFolder folder;
  RC_ASSERT(read_all({.paths = {folder.write("a.html", page)}}).records.at(0).fields ==
            Texts{text});
}

class LocalStorage final : public Storage {
 public:
  void read(const std::string& path, uint64_t offset, std::span<char> into) override {
    File::open(path).read_at(offset, into);
  }
};

// As the mappers of a cluster would, with a cut wherever chance puts one.
std::vector<ReadRecord> read_in_stretches(const InputOptions& options, StoredFile stretch) {
  const auto any_offset = rc::gen::resize(100, rc::gen::inRange<uint64_t>(1, stretch.size + 1));
  auto ends = *rc::gen::container<std::vector<uint64_t>>(8, any_offset);
  ends.push_back(stretch.size);
  LocalStorage storage;
  std::vector<ReadRecord> records;
  for (const uint64_t end : std::set(ends.begin(), ends.end())) {
    stretch.end = end;
    std::string log;
    const ReadResult result =
        read_source(*open_stored_files(options, storage, {&stretch, 1}, log), any_chunk_size());
    RC_ASSERT(result.stored_size == stretch.length());
    records.insert(records.end(), result.records.begin(), result.records.end());
    stretch.numbers_before += count_numbers(options, storage, stretch);
    stretch.begin = end;
  }
  return records;
}

RC_GTEST_PROP(Stretches, HoldEachRecordOnceUnderItsOwnNumber, ()) {
  Texts texts = any_texts();
  texts.insert(texts.begin(),
               {"tea", std::string(*rc::gen::element(1, 2, 3, 120'000), 'x'), "jam"});
  const auto write_lines = [&](std::string_view end) {
    std::string out = "\xEF\xBB\xBF";
    for (const std::string& text : texts) {
      out += fmt::format("spam\t{}{}", replaced(text, {{'\r', ""}, {'\n', ""}, {'\t', ""}}), end);
    }
    return out;
  };
  const ScratchFolder folder;
  const std::vector<std::pair<std::string, std::string>> files = {
      {"a.jsonl", write_json_lines(texts)},  {"a.avro", write_avro(texts)},
      {"a.seq", write_sequence_file(texts)}, {"a.tsv", write_lines("\r\n")},
      {"a.txt", write_lines("\n")},          {"old.txt", write_lines("\r")}};
  for (const auto& [name, contents] : files) {
    RC_LOG() << name << '\n';
    const InputOptions options{.paths = {folder.write(name, contents)},
                               .named_text_is_lines = true};
    RC_ASSERT(read_in_stretches(options, {options.paths[0], contents.size()}) ==
              read_all(options).records);
  }
}

TEST(Stretches, AreRefusedWhereARecordCannotBeFoundFromTheMiddle) {
  const ScratchFolder folder;
  LocalStorage storage;
  const auto can_cut = [&](const std::string& name, const std::string& contents) {
    return can_be_cut({}, storage, {folder.write(name, contents), contents.size()});
  };
  EXPECT_TRUE(can_cut("a.jsonl", write_json_lines({"tea"})));
  EXPECT_FALSE(can_cut("a.json", write_json({"tea"})));
  EXPECT_FALSE(can_cut("a.csv", write_table<','>({"two\nlines"})));
  EXPECT_FALSE(can_cut("a.txt", "one\ndocument"));
  EXPECT_FALSE(can_cut("utf16.jsonl", std::string("\xFF\xFE{\0}\0\n\0", 8)));
  EXPECT_FALSE(can_cut("damaged.avro", "Obj"));
}

RC_GTEST_PROP(Damage, HasOneOutcomeAtAnyChunkSize, ()) {
  const Texts texts = any_texts();
  const ScratchFolder folder;
  for (const auto& [name, write] : kFormats) {
    std::string contents = write(texts) + ' ';
    const auto any_position = rc::gen::resize(100, rc::gen::inRange<size_t>(0, contents.size()));
    contents[*any_position] = *rc::gen::elementOf(std::string("\"\n\\[]{},\x01\x7F\xFF"));
    contents.resize(*rc::gen::arbitrary<bool>() ? *any_position : contents.size() - 1);
    RC_LOG() << name << '\n';
    const InputOptions options{.paths = {folder.write(name, contents)}, .skip_errors = true};
    RC_ASSERT(reads_alike(options, any_chunk_size()));
  }
}

TEST(Chunks, OneFileGivesManyOfAboutTheSizeAskedFor) {
  const Texts texts(3000, std::string(500, 'x'));
  const ScratchFolder folder;
  for (const auto& [name, write] : kFormats) {
    const ReadResult result = read_all({.paths = {folder.write(name, write(texts))}}, 64 * kKiB);
    EXPECT_EQ(result.records.size(), texts.size()) << name;
    EXPECT_GT(result.chunks, 20) << name;
    EXPECT_LE(result.largest_batch, 64 * kKiB) << name;
  }
}

TEST(Chunks, SmallFilesShareOne) {
  const ScratchFolder folder;
  for (const auto& [name, write] : kFormats) folder.write(name, write({"tea"}));
  const ReadResult result = read_all({.paths = {folder.path()}});
  EXPECT_EQ(result.records.size(), kFormats.size());
  EXPECT_EQ(result.chunks, 1);
}

}  // namespace
}  // namespace thresher
