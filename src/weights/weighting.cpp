#include "weights/weighting.h"

namespace thresher {

double inverse_document_frequency(Idf formula, uint64_t frequency, uint64_t documents) {
  const auto df = static_cast<double>(frequency);
  const auto all = static_cast<double>(documents);
  switch (formula) {
    case Idf::kSmooth:
      return std::log((1 + all) / (1 + df)) + 1;
    case Idf::kPlain:
      return std::log(all / df) + 1;
    case Idf::kLog10:
      return std::log10(all / df);
    case Idf::kLog2:
      return std::log2(1 + (all / df));
    case Idf::kBm25:
      return std::log(1 + ((all - df + 0.5) / (df + 0.5)));
    default:
      return 1;
  }
}

}  // namespace thresher
