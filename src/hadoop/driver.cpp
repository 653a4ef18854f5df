#include "hadoop/driver.h"

#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "formats/ascii.h"
#include "hadoop/java_sources.h"

namespace thresher {
namespace {

namespace fs = std::filesystem;

constexpr int kFirstPipe = 3;

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string hadoop_command() {
  const std::string home = variable("HADOOP_HOME");
  return home.empty() ? "hadoop" : home + "/bin/hadoop";
}

// Nodes have other libraries than the client, or none of them, so the kit has all that is loaded.
void link_program(const fs::path& kit) {
  using Links = std::vector<std::pair<fs::path, std::string>>;
  Links links = {{fs::canonical("/proc/self/exe"), "thresher"}};
  const auto add = [](dl_phdr_info* object, size_t /*size*/, void* found) {
    const fs::path path = object->dlpi_name;
    const bool is_loader = object->dlpi_addr == getauxval(AT_BASE);
    if (path.has_parent_path()) {
      static_cast<Links*>(found)->emplace_back(path, is_loader ? "loader" : path.filename());
    }
    return 0;
  };
  dl_iterate_phdr(add, &links);
  fs::create_directory(kit);
  for (const auto& [target, name] : links) fs::create_symlink(fs::absolute(target), kit / name);
}

// Its two ends, on descriptors that no child's redirections will overwrite.
std::pair<File, File> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("make a pipe for", "hadoop");
  const auto moved_up = [](const File& end) {
    return File(fcntl(end.descriptor(), F_DUPFD_CLOEXEC, kFirstPipe + 2), end.name());
  };
  return {moved_up(File(ends[0], "hadoop")), moved_up(File(ends[1], "hadoop"))};
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Driver::Driver(const std::string& temp_dir, const std::vector<std::string>& settings)
    : folder_(fs::absolute(temporary_name(temp_dir))) {
  if (mkdir(folder_.c_str(), S_IRWXU) != 0) throw_system_error("write in", temp_dir);
  try {
    link_program(kit());
    compile();
    start(settings);
  } catch (...) {
    clean_up();
    throw;
  }
}

Driver::~Driver() { clean_up(); }

void Driver::clean_up() {
  gateway_.reset();
  wait();
  std::error_code gone;
  fs::remove_all(folder_, gone);
}

void Driver::compile() {
  // For Java 8, since the nodes may have an older Java than the client.
  std::vector<std::string> arguments = {
      "com.sun.tools.javac.Main", "-nowarn", "-proc:none", "-source", "8", "-target", "8", "-d"};
  arguments.push_back(folder_);
  for (const JavaSource& source : java_sources()) {
    arguments.push_back(fmt::format("{}/{}", folder_, source.name));
    File::create(arguments.back()).write(source.text);
  }
  spawn(arguments, {});
  if (!wait()) throw Error("--hadoop needs Hadoop 3 and a JDK on this machine. {}", last_words());
}

void Driver::start(const std::vector<std::string>& settings) {
  std::vector<std::string> arguments = {"thresher.Driver"};
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"-D", setting});
  arguments.push_back(folder_);
  auto [their_requests, requests] = make_pipe();
  auto [replies, their_replies] = make_pipe();
  spawn(arguments, {their_requests.descriptor(), their_replies.descriptor()});
  gateway_.emplace(std::move(requests), std::move(replies), [this] { return last_words(); });
}

void Driver::spawn(const std::vector<std::string>& arguments, const std::vector<int>& pipes) {
  std::vector<std::string> words = {hadoop_command()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const std::string inherited = variable("HADOOP_CLASSPATH");
  std::vector<std::string> variables = {
      fmt::format("HADOOP_CLASSPATH={}{}{}", folder_, inherited.empty() ? "" : ":", inherited)};
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("HADOOP_CLASSPATH=")) variables.emplace_back(*entry);
  }

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const std::string log = folder_ + "/log";
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  for (int next = kFirstPipe; const int pipe : pipes) {
    posix_spawn_file_actions_adddup2(&files, pipe, next++);
  }
  // In a session of its own, Ctrl-C does not reach it, and it lives to clean up.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);

  const int fault = posix_spawnp(&process_, words[0].c_str(), &files, &attributes,
                                 pointers_to(words).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (fault != 0) {
    process_ = 0;
    throw Error("--hadoop: cannot run {}: {}; set HADOOP_HOME, or put hadoop on PATH", words[0],
                std::generic_category().message(fault));
  }
  log_.emplace(File::open(log));
}

bool Driver::wait() {
  int status = 0;
  while (process_ != 0 && waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = 0;
  return status == 0;
}

std::string Driver::last_words() {
  constexpr size_t kShown = 2 * kKiB;
  constexpr std::string_view kOwn = "\nthresher: ";  // Hadoop's own log is of little help.
  wait();
  const File& log = log_.value();
  std::string said(std::min(log.size(), 64 * kKiB), '\0');
  log.read_at(log.size() - said.size(), said);
  if (const size_t own = said.rfind(kOwn); own != std::string::npos) {
    return fmt::format("Hadoop: {}", trimmed(said.substr(own + kOwn.size(), kShown)));
  }
  return fmt::format("{} said:\n{}", hadoop_command(),
                     trimmed(said.substr(said.size() - std::min(said.size(), kShown))));
}

}  // namespace thresher
