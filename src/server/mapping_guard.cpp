#include "server/mapping_guard.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace thresher {
namespace {

std::atomic<uint64_t> lost = 0;
const auto kPageSize = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));

void replace_page(int signal, siginfo_t* cause, void* /*context*/) {
  char* const place = static_cast<char*>(cause->si_addr);
  char* const page = place - (reinterpret_cast<uintptr_t>(place) % kPageSize);
  ++lost;
  if (cause->si_code != BUS_ADRERR ||
      mmap(page, kPageSize, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != page) {
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
  }
}

}  // namespace

void guard_mappings() {
  struct sigaction action{};
  action.sa_sigaction = replace_page;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
}

uint64_t lost_pages() { return lost; }

}  // namespace thresher
