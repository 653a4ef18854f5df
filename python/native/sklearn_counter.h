// Counts the terms that scikit-learn's own analysers would make.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cells.h"
#include "weights/counted_corpus.h"

namespace thresher::python {

struct SklearnRules {
  enum class Unit : uint8_t { kWords, kCharacters, kCharactersInWords };
  enum class Accents : uint8_t { kKept, kStripped, kAsciiOnly };

  Unit unit = Unit::kWords;
  NgramRange ngrams;
  bool lowercase = true;
  Accents accents = Accents::kKept;
  bool keeps_single_characters = false;  // \w+ rather than \w\w+.
  std::vector<std::string> stop_words;   // Matched as they are.

  // The version of Unicode in Python's tables, such as "14.0.0".
  std::string unicode_version;
  // For a text with a character that only one of Python and ICU knows, or with a lone surrogate:
  // gives its words or, for the other units, one cell with the text as preprocessed.
  std::function<void(std::string_view, Cells&)> ask_python;
};

// A record that is a list holds words that are already split. `rules` must outlive the result.
std::unique_ptr<BatchCounter> make_sklearn_counter(const SklearnRules& rules);

}  // namespace thresher::python
