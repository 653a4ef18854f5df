#include "text/chinese_data.h"

asm(".pushsection .rodata\n"
    ".balign 64\n"
    "thresher_chinese_data: .incbin \"" THRESHER_CHINESE_DATA
    "\"\n"
    ".popsection");
// NOLINTNEXTLINE(*-avoid-c-arrays, *-identifier-naming): the assembler defines it.
extern "C" [[gnu::visibility("hidden")]] const uint64_t thresher_chinese_data[];

namespace thresher {
namespace {

template <class... T>
void take_arrays(const uint64_t* next, std::span<const T>&... arrays) {
  ((arrays = {reinterpret_cast<const T*>(next + 1), *next / sizeof(T)},
    next += 1 + ((*next + 7) / 8)),
   ...);
}

}  // namespace

const ChineseData& chinese_data() {
  static const ChineseData embedded = [] {
    ChineseData data;
    take_arrays(thresher_chinese_data, data.words.codes, data.words.nodes, data.words.values,
                data.tags, data.transitions, data.emissions, data.simplifications);
    return data;
  }();
  return embedded;
}

}  // namespace thresher
