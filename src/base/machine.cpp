#include "base/machine.h"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace thresher {
namespace {

// The folders of the process's own control group and of those above it.
std::vector<std::string> control_groups() {
  std::vector<std::string> folders;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    for (std::string group = line.substr(3) + '/'; !group.empty();) {
      group.resize(group.rfind('/'));
      folders.push_back("/sys/fs/cgroup" + group);
    }
  }
  return folders;
}

// Lowers `limit` to the next number in `file`, times `unit`. A group without a limit says "max".
void lower(size_t& limit, std::ifstream file, size_t unit = 1) {
  if (size_t number = 0; file >> number) limit = std::min(limit, number * unit);
}

}  // namespace

size_t available_memory() {
  size_t available = SIZE_MAX;
  std::ifstream status("/proc/meminfo");
  for (std::string word; word != "MemAvailable:" && status >> word;) {
  }
  lower(available, std::move(status), 1024);
  lower(available, std::ifstream("/sys/fs/cgroup/memory/memory.limit_in_bytes"));
  for (const std::string& group : control_groups())
    lower(available, std::ifstream(group + "/memory.max"));
  return available;
}

size_t available_cores() {
  cpu_set_t set;
  size_t cores = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
  for (const std::string& group : control_groups()) {
    std::ifstream file(group + "/cpu.max");
    if (size_t quota = 0, period = 0; file >> quota >> period) {
      cores = std::min(cores, (quota + period - 1) / period);
    }
  }
  return cores;
}

}  // namespace thresher
