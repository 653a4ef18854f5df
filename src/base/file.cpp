#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "base/error.h"
#include "base/file_system.h"
#include "base/hash_seed.h"

namespace thresher {
namespace {

File duplicate(int descriptor, const char* name) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
  if (copy < 0) throw_system_error("open", name);
  return {copy, name};
}

}  // namespace

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::open(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw_system_error("open", path);
  return {descriptor, path};
}

File File::create(const std::string& path) { return {file_system().create(path), path}; }

File File::scratch(const std::string& folder) {
  const std::string path = temporary_name(folder);
  File file(file_system().create(path), fmt::format("temporary file in {} (--temp-dir)", folder));
  fchmod(file.descriptor(), S_IRUSR | S_IWUSR);
  file_system().remove(path);
  return file;
}

File File::standard_input() { return duplicate(STDIN_FILENO, "standard input"); }

File File::standard_output() { return duplicate(STDOUT_FILENO, "standard output"); }

uint64_t File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw_system_error("read", name_);
  return static_cast<uint64_t>(status.st_size);
}

size_t File::read_some(std::span<char> into) {
  while (true) {
    const ssize_t count = read(descriptor_, into.data(), into.size());
    if (count >= 0) return static_cast<size_t>(count);
    if (errno != EINTR) throw_system_error("read", name_);
  }
}

void File::read_at(uint64_t offset, std::span<char> into) const {
  for (size_t done = 0; done < into.size();) {
    const ssize_t count = pread(descriptor_, into.data() + done, into.size() - done,
                                static_cast<off_t>(offset + done));
    if (count == 0) throw DamagedData("{}: the file is cut short", name_);
    if (count > 0) {
      done += static_cast<size_t>(count);
    } else if (errno != EINTR) {
      throw_system_error("read", name_);
    }
  }
}

void File::write(std::string_view bytes) { write_at(FileSystem::kAppend, bytes); }

void File::write_at(uint64_t offset, std::string_view bytes) {
  if (!bytes.empty()) file_system().write(descriptor_, name_, bytes, offset);
}

void File::sync() { file_system().sync(descriptor_, name_); }

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw_system_error("write", name_);
}

Bytes read_file(const std::string& path) {
  File file = File::open(path);
  Bytes bytes;
  for (size_t wanted = file.size() + 1;; wanted = 64 * kKiB) {
    char* const room = bytes.extend(wanted);
    const size_t count = file.read_some({room, wanted});
    bytes.truncate(room + count);
    if (count == 0) return bytes;
  }
}

std::string folder_of(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  return folder.empty() ? "." : folder.string();
}

std::string temporary_name(const std::string& folder) {
  return fmt::format("{}/.thresher-{:016x}.tmp", folder, random_bits());
}

}  // namespace thresher
