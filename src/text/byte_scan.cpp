#include "text/byte_scan.h"

#include <bit>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "text/byte_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thresher::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<uint8_t, kScanBlock>;
using Vector = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;

HWY_INLINE Vector all(uint8_t byte) { return hn::Set(Tag(), byte); }
HWY_INLINE Mask is(Vector bytes, uint8_t byte) { return hn::Eq(bytes, all(byte)); }

// Shifts the range to the bottom of the signed bytes, where one comparison tests it.
HWY_INLINE Mask within(Vector bytes, uint8_t first, uint8_t last) {
  const hn::RebindToSigned<Tag> as_signed;
  const auto shifted = hn::BitCast(as_signed, hn::Add(bytes, all(0x80 - first)));
  const auto bound = hn::Set(as_signed, static_cast<int8_t>(last - first - 127));
  return hn::RebindMask(Tag(), hn::Lt(shifted, bound));
}

HWY_INLINE uint64_t bits_of(Mask mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(Tag(), mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

// Folds the Russian letters among `bytes`, which stand at `at`, and returns their bytes. In UTF-8,
// А-П are D0 90-9F, Р-Я D0 A0-AF, а-п D0 B0-BF, р-я D1 80-8F, Ё is D0 81, and ё D1 91.
template <bool FoldYo>
HWY_INLINE Mask fold_russian(const uint8_t* at, Vector bytes, Vector& folded) {
  const Vector before = hn::LoadU(Tag(), at - 1);
  const Vector after = hn::LoadU(Tag(), at + 1);
  const auto letter = [](Vector lead, Vector trail) HWY_ATTR {
    return hn::Or(hn::And(is(lead, 0xD0), within(trail, 0x90, 0xBF)),
                  hn::And(is(lead, 0xD1), within(trail, 0x80, 0x8F)));
  };
  const Mask russian = hn::Or(letter(bytes, after), letter(before, bytes));
  const auto replace = [&folded](Mask where, Vector with)
                           HWY_ATTR { folded = hn::IfThenElse(where, with, folded); };
  replace(hn::And(is(before, 0xD0), within(bytes, 0x90, 0x9F)), hn::Add(bytes, all(0x20)));
  replace(hn::And(is(before, 0xD0), within(bytes, 0xA0, 0xAF)), hn::Sub(bytes, all(0x20)));
  replace(hn::And(is(bytes, 0xD0), within(after, 0xA0, 0xAF)), all(0xD1));

  const auto yo = [](Vector lead, Vector trail) HWY_ATTR {
    return hn::Or(hn::And(is(lead, 0xD0), is(trail, 0x81)),
                  hn::And(is(lead, 0xD1), is(trail, 0x91)));
  };
  const Mask yo_lead = yo(bytes, after);
  const Mask yo_trail = yo(before, bytes);
  replace(yo_lead, all(FoldYo ? 0xD0 : 0xD1));
  replace(yo_trail, all(FoldYo ? 0xB5 : 0x91));
  return hn::Or(russian, hn::Or(yo_lead, yo_trail));
}

// Writes the places of the set bits. It writes eight at a time, past the last one if need be, since
// a loop that stops exactly would mispredict in every block.
HWY_INLINE uint32_t* append_places(uint64_t bits, uint32_t base, uint32_t* out) {
  uint32_t* const end = out + std::popcount(bits);
  const auto write_eight = [&]() HWY_ATTR {
#pragma GCC unroll 8
    for (int step = 0; step < 8; ++step) {
      *out++ = base + static_cast<uint32_t>(std::countr_zero(bits));
      bits &= bits - 1;
    }
  };
  write_eight();
  write_eight();
  write_eight();
  while (out < end) write_eight();
  return end;
}

template <Tokenizer Rules>
ScanResult scan_as(const Scan& job) {
  const Scan scan = job;  // A copy, which the stores below cannot alias.
  const size_t lanes = hn::Lanes(Tag());
  uint64_t* const words = scan.hard + scan_blocks(scan.size);
  uint64_t any_hard = 0;
  for (size_t block = 0; block < scan_blocks(scan.size); ++block) {
    uint64_t word_bits = 0;
    uint64_t hard_bits = 0;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < kScanBlock; lane += lanes) {
      const size_t offset = (block * kScanBlock) + lane;
      const auto* const at = reinterpret_cast<const uint8_t*>(scan.text) + offset;
      const Vector bytes = hn::LoadU(Tag(), at);
      Vector folded = bytes;
      if constexpr (Rules == Tokenizer::kWhitespace) {
        word_bits |= bits_of(hn::Not(hn::Or(is(bytes, ' '), within(bytes, '\t', '\r')))) << lane;
      } else {
        const Vector lower = hn::Or(bytes, all(0x20));
        const Mask letter = within(lower, 'a', 'z');
        folded = hn::IfThenElse(letter, lower, bytes);
        Mask word = hn::Or(letter, within(bytes, '0', '9'));
        if constexpr (Rules == Tokenizer::kSklearn || Rules == Tokenizer::kHadoop) {
          word = hn::Or(word, is(bytes, '_'));
        }
        if constexpr (reads_unicode(Rules)) {
          const Mask high = within(bytes, 0x80, 0xFF);
          if (!hn::AllFalse(Tag(), high)) {
            const Mask russian = fold_russian<Rules == Tokenizer::kUnicode>(at, bytes, folded);
            hard_bits |= bits_of(hn::AndNot(russian, high)) << lane;
            word = hn::Or(word, high);
          }
        }
        word_bits |= bits_of(word) << lane;
      }
      hn::StoreU(folded, Tag(), reinterpret_cast<uint8_t*>(scan.folded) + offset);
    }
    scan.hard[block] = hard_bits;
    any_hard |= hard_bits;
    words[block] = word_bits;
  }

  // A pass of its own, so that the loads above never wait for the address of a store.
  uint32_t* edge = scan.edges;
  uint64_t in_word = 0;
  for (size_t block = 0; block < scan_blocks(scan.size); ++block) {
    edge = append_places(words[block] ^ ((words[block] << 1) | in_word),
                         static_cast<uint32_t>(block * kScanBlock), edge);
    in_word = words[block] >> 63;
  }
  return {.runs = static_cast<size_t>(edge - scan.edges) / 2, .any_hard = any_hard != 0};
}

ScanResult scan_any(Tokenizer tokenizer, const Scan& scan) {
  switch (tokenizer) {
    case Tokenizer::kUnicode:
      return scan_as<Tokenizer::kUnicode>(scan);
    case Tokenizer::kSklearn:
      return scan_as<Tokenizer::kSklearn>(scan);
    case Tokenizer::kHadoop:
      return scan_as<Tokenizer::kHadoop>(scan);
    case Tokenizer::kAscii:
      return scan_as<Tokenizer::kAscii>(scan);
    default:
      return scan_as<Tokenizer::kWhitespace>(scan);
  }
}

}  // namespace
}  // namespace thresher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thresher {

HWY_EXPORT(scan_any);

ScanResult scan_words(Tokenizer tokenizer, const Scan& scan) {
  return HWY_DYNAMIC_DISPATCH(scan_any)(tokenizer, scan);
}

}  // namespace thresher
#endif
