// The formulas. A weight is tf × idf, divided by its document's norm.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "base/names.h"

namespace thresher {

enum class Tf : uint8_t {
  kCount,
  kLog,       // 1 + ln count
  kBinary,    // 1
  kRelative,  // count / length
  kBm25,      // count (k1 + 1) / (count + k1 (1 - b + b length / mean length))
};
inline constexpr auto kTfs = std::to_array<Named<Tf>>({
    {"count", Tf::kCount},
    {"log", Tf::kLog},
    {"binary", Tf::kBinary},
    {"relative", Tf::kRelative},
    {"bm25", Tf::kBm25},
});

enum class Idf : uint8_t {
  kSmooth,  // ln((1 + N) / (1 + df)) + 1
  kPlain,   // ln(N / df) + 1
  kLog10,   // log10(N / df)
  kLog2,    // log2(1 + N / df)
  kBm25,    // ln(1 + (N - df + 0.5) / (df + 0.5))
  kNone,    // 1
};
inline constexpr auto kIdfs = std::to_array<Named<Idf>>({
    {"smooth", Idf::kSmooth},
    {"plain", Idf::kPlain},
    {"log10", Idf::kLog10},
    {"log2", Idf::kLog2},
    {"bm25", Idf::kBm25},
    {"none", Idf::kNone},
});

enum class Norm : uint8_t { kL2, kL1, kNone };
inline constexpr auto kNorms = std::to_array<Named<Norm>>({
    {"l2", Norm::kL2},
    {"l1", Norm::kL1},
    {"none", Norm::kNone},
});

struct Weighting {
  Tf tf = Tf::kCount;
  Idf idf = Idf::kSmooth;
  Norm norm = Norm::kL2;
  double k1 = 1.2;
  double b = 0.75;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.tf, self.idf, self.norm, self.k1, self.b);
  }
};

// What weights need to know of the whole corpus, beside each term's document frequency.
struct CorpusSize {
  uint64_t documents = 0;
  uint64_t tokens = 0;

  double mean_length() const {
    return static_cast<double>(tokens) / static_cast<double>(documents);
  }

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.documents, self.tokens);
  }
};

double inverse_document_frequency(Idf formula, uint64_t frequency, uint64_t documents);

inline double term_frequency(const Weighting& weighting, double count, double length,
                             double mean_length) {
  if (weighting.tf == Tf::kCount) [[likely]] {
    return count;
  }
  switch (weighting.tf) {
    case Tf::kLog:
      return count == 1 ? 1 : 1 + std::log(count);
    case Tf::kRelative:
      return count / length;
    case Tf::kBm25:
      return count * (weighting.k1 + 1) /
             (count + (weighting.k1 * (1 - weighting.b + (weighting.b * length / mean_length))));
    default:
      return 1;
  }
}

}  // namespace thresher
