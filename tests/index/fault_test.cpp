// Fails each change to the files in turn, and cuts the power before each.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <atomic>
#include <functional>
#include <map>
#include <set>

#include "index/index_check.h"
#include "index/scratch_index.h"

namespace thresher {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;  // A folder's contents, by name.
using Listing = std::vector<std::string>;

const Listing kNoIndex = {"no index"};

Listing state_of(const std::string& folder) {
  if (!is_index(folder)) return kNoIndex;
  const IndexReader index(folder);
  verify_index(index);
  return listing_of(index);
}

// A disk that keeps of a file only what was synced, and of the changes to the folder since that was
// synced, any subset.
class FaultyDisk final : public FileSystem {
 public:
  // Step `failing` fails, and with `stays_down` so does each later one.
  FaultyDisk(std::string folder, size_t failing, bool stays_down)
      : folder_(std::move(folder)),
        failing_(failing),
        stays_down_(stays_down),
        folder_is_durable_(fs::exists(folder_)),
        durable_names_(names()) {
    for (const auto& [name, inode] : durable_names_)
      synced_[inode] = contents_of(folder_ + '/' + name);
    replace_file_system(this);
  }
  ~FaultyDisk() override { replace_file_system(nullptr); }
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;

  bool has_failed() const { return steps_ > failing_; }
  // What a power cut before any step so far could have left.
  const std::set<Files>& earlier_outcomes() const { return outcomes_; }

  std::set<Files> outcomes_now() {
    std::set<Files> outcomes = {{}};
    const Names current = names();
    Names all = current;
    all.insert(durable_names_.begin(), durable_names_.end());
    for (const auto& [name, unused] : all) {
      std::set<Files> longer;
      for (const Names* choice : {&current, &std::as_const(durable_names_)}) {
        for (Files files : outcomes) {
          if (choice->contains(name)) files[name] = synced_[choice->at(name)];
          longer.insert(std::move(files));
        }
      }
      outcomes = std::move(longer);
    }
    if (!folder_is_durable_) outcomes.emplace();
    return outcomes;
  }

  int create(const std::string& path) override {
    step();
    return FileSystem::create(path);
  }
  int create_unnamed(const std::string& folder) override {
    step();
    return FileSystem::create_unnamed(folder);
  }
  void link(int descriptor, const std::string& path) override {
    step();
    FileSystem::link(descriptor, path);
  }
  void write(int descriptor, const std::string& path, std::string_view bytes,
             uint64_t offset) override {
    FileSystem::write(descriptor, path, bytes.substr(0, bytes.size() / 2), offset);
    step();
    FileSystem::write(descriptor, path, bytes.substr(bytes.size() / 2), offset);
  }
  void sync(int descriptor, const std::string& path) override {
    step();
    const File file(dup(descriptor), path);
    std::string& contents = synced_[remember(file)];
    contents.resize(file.size());
    file.read_at(0, contents);
  }
  void sync_folder(const std::string& path) override {
    step();
    if (fs::equivalent(path, folder_)) durable_names_ = names();
    if (fs::equivalent(path, folder_of(folder_))) folder_is_durable_ = true;
  }
  void create_folder(const std::string& path) override {
    step();
    FileSystem::create_folder(path);
  }
  void rename(const std::string& from, const std::string& to) override {
    step();
    FileSystem::rename(from, to);
  }
  void remove(const std::string& path) override {
    step();
    FileSystem::remove(path);
  }

 private:
  using Names = std::map<std::string, ino_t>;

  void step() {
    if (failing_ == SIZE_MAX) outcomes_.merge(outcomes_now());
    const size_t number = steps_++;
    if (number == failing_ || (stays_down_ && number > failing_)) throw Error("the disk is full");
  }

  // Holds the file open, so that its number is not used again.
  ino_t remember(const File& file) {
    struct stat status{};
    fstat(file.descriptor(), &status);
    held_.try_emplace(status.st_ino, dup(file.descriptor()), file.name());
    return status.st_ino;
  }

  Names names() {
    Names found;
    if (!fs::exists(folder_)) return found;
    for (const auto& entry : fs::directory_iterator(folder_)) {
      found[entry.path().filename()] = remember(File::open(entry.path()));
    }
    return found;
  }

  std::string folder_;
  size_t failing_;
  bool stays_down_;
  size_t steps_ = 0;
  std::map<ino_t, File> held_;
  std::map<ino_t, std::string> synced_;
  bool folder_is_durable_;
  Names durable_names_;
  std::set<Files> outcomes_;
};

TestDocuments numbered(int first, int count) {
  TestDocuments documents;
  for (int number = first; number < first + count; ++number) {
    documents.push_back({fmt::format("d{}", number), fmt::format("text {} of {}", number, first)});
  }
  return documents;
}

class Faults : public testing::Test {
 protected:
  using Change = std::function<void(const std::string&)>;

  // The change starts from an index of so many segments, or from none.
  void expect_atomic(int segments, const Change& change) {
    segments_ = segments;
    reset();
    old_ = state_of(folder_);
    cut_the_power(change);
    for (const bool stays_down : {false, true}) {
      size_t step = 0;
      while (fail_at(step, stays_down, change)) ++step;
      EXPECT_GE(step, 5);
    }
  }

 private:
  void reset() const {
    const WithoutSyncs quick;
    fs::remove_all(folder_);
    for (int segment = 0; segment < segments_; ++segment)
      append(folder_, numbered(30 * segment, 30));
  }

  void cut_the_power(const Change& change) {
    std::set<Files> during;
    std::set<Files> after;
    {
      FaultyDisk disk(folder_, SIZE_MAX, false);
      change(folder_);
      during = disk.earlier_outcomes();
      after = disk.outcomes_now();
    }
    new_ = state_of(folder_);
    ASSERT_NE(new_, old_);
    std::set<Listing> states;
    for (const Files& files : during) states.insert(recover(files));
    EXPECT_EQ(states, std::set({old_, new_}));
    for (const Files& files : after) EXPECT_EQ(recover(files), new_);
  }

  // False if the change has no such step.
  bool fail_at(size_t step, bool stays_down, const Change& change) {
    SCOPED_TRACE(step);
    reset();
    bool succeeded = true;
    std::set<Files> outcomes;
    {
      FaultyDisk disk(folder_, step, stays_down);
      try {
        change(folder_);
      } catch (const Error& error) {
        EXPECT_STREQ(error.what(), "the disk is full");
        succeeded = false;
      }
      if (!disk.has_failed()) return false;
      outcomes = disk.outcomes_now();
    }
    std::set states = {state_of(folder_)};
    for (const Files& files : outcomes) states.insert(recover(files));
    for (const Listing& state : states) EXPECT_TRUE(state == new_ || (state == old_ && !succeeded));
    expect_next_write_tidies(folder_);
    return true;
  }

  Listing recover(const Files& files) const {
    const std::string folder = scratch_ / "recovered";
    fs::remove_all(folder);
    fs::create_directory(folder);
    for (const auto& [name, contents] : files)
      put_file(fmt::format("{}/{}", folder, name), contents);
    Listing state = state_of(folder);
    expect_next_write_tidies(folder);
    return state;
  }

  static void expect_next_write_tidies(const std::string& folder) {
    const WithoutSyncs quick;
    commit(IndexWriter(folder, WriteMode::kAppend));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}),
              1 + IndexReader(folder).segments().size());
  }

  ScratchFolder scratch_;
  std::string folder_ = scratch_ / "index";
  int segments_ = 0;
  Listing old_;
  Listing new_;
};

TEST_F(Faults, FirstWrite) {
  expect_atomic(0, [](const std::string& folder) { append(folder, numbered(0, 30)); });
}

TEST_F(Faults, AppendThatReplaces) {
  expect_atomic(1, [](const std::string& folder) { append(folder, numbered(29, 5)); });
}

TEST_F(Faults, AppendThatMerges) {
  expect_atomic(3, [](const std::string& folder) { append(folder, numbered(85, 30)); });
}

TEST_F(Faults, DeletionThatRewrites) {
  expect_atomic(2, [](const std::string& folder) {
    IndexWriter writer(folder, WriteMode::kChange);
    for (const char* id : {"d1", "d2", "d3", "d40"}) writer.remove(id);
    commit(writer);
  });
}

TEST_F(Faults, Replacement) {
  expect_atomic(2, [](const std::string& folder) {
    IndexWriter writer(folder, WriteMode::kReplace);
    add_documents(writer, numbered(100, 3));
    commit(writer);
  });
}

// The system reports a lost write to one sync only, and a large segment has several.
TEST(EarlySync, ItsFailureStopsTheWrite) {
  class FirstSyncFails final : public FileSystem {
   public:
    void sync(int /*descriptor*/, const std::string& /*path*/) override {
      if (!has_failed_.exchange(true)) throw Error("lost");
    }

   private:
    std::atomic<bool> has_failed_ = false;
  };
  const ScratchFolder scratch;
  IndexFolder folder(scratch / "index", true);
  FirstSyncFails disk;
  replace_file_system(&disk);
  EXPECT_THROW(folder.add_segment([](Sink& out) {
    out.write(std::string(8 * kMiB, 'x'));
    return SegmentFile();
  }),
               Error);
  replace_file_system(nullptr);
  EXPECT_TRUE(fs::is_empty(scratch / "index"));
}

}  // namespace
}  // namespace thresher
