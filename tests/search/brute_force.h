// Random queries, and their scores straight from the definitions in docs/search.md. Words are
// letters that no stemmer or stop list touches.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "search/bm25.h"

namespace thresher {

// A word is a number below 100, written as w07; so "w0*" is a prefix of ten.
using Field = std::vector<int>;

struct PlainDocument {
  std::string id;
  std::vector<Field> fields;
};

inline std::string text_of(const Field& words) {
  std::string text;
  for (const int word : words) text += fmt::format("{}w{:02}", text.empty() ? "" : " ", word);
  return text;
}

struct PlainQuery {
  enum Kind : uint8_t { kPhrase, kPrefix, kGroup } kind = kPhrase;  // A term is a phrase of one.
  char mark = ' ';
  Field words;
  int slack = 0;
  std::vector<PlainQuery> clauses;

  std::string text() const {
    if (kind == kPrefix) return fmt::format("w{}*", words[0] / 10);
    if (kind == kPhrase) {
      return words.size() == 1 ? text_of(words) : fmt::format("\"{}\"~{}", text_of(words), slack);
    }
    std::string all = "(";
    for (const PlainQuery& clause : clauses)
      all += fmt::format(" {}{}", clause.mark, clause.text());
    return all + ")";
  }
};

class Dice {
 public:
  explicit Dice(uint32_t seed) : random_(seed) {}

  int below(size_t limit) { return static_cast<int>(random_() % limit); }
  // From words in most documents to words in a few.
  int word() { return below(1 + below(1 + below(100))); }

  Field words(int count) {
    Field field(count);
    for (int& one : field) one = word();
    return field;
  }

  // No leaf is repeated, since a repeat would not count.
  PlainQuery query() {
    leaves_.clear();
    return query(2);
  }

 private:
  PlainQuery leaf() {
    const int kind = below(10);
    if (kind < 6) return {.words = {below(2) == 0 ? word() : below(60)}};
    if (kind < 9) return {.words = words(2 + below(2)), .slack = below(2) * below(5)};
    return {.kind = PlainQuery::kPrefix, .words = {below(100)}};
  }

  PlainQuery query(int depth) {
    while (depth == 0 || below(5) < 2) {
      if (PlainQuery one = leaf(); leaves_.insert(one.text()).second) return one;
    }
    PlainQuery group{.kind = PlainQuery::kGroup};
    const std::string_view marks = std::array{"    ", "++++", "  +-", "   -"}[below(4)];
    for (int left = 2 + below(below(8) == 0 ? 12 : 3); left > 0; --left) {
      group.clauses.push_back(query(below(3) == 0 ? depth - 1 : 0));
      group.clauses.back().mark = marks[below(marks.size())];
    }
    if (group.clauses[0].mark == '-') group.clauses[0].mark = ' ';
    return group;
  }

  std::mt19937 random_;
  std::set<std::string> leaves_;
};

class BruteForce {
 public:
  using Scores = std::vector<std::optional<double>>;  // By document; unset if it does not match.

  explicit BruteForce(const std::vector<PlainDocument>& documents) : documents_(documents) {
    for (const PlainDocument& document : documents) {
      std::array<int, 100>& counts = counts_.emplace_back();
      double& length = lengths_.emplace_back();
      for (const Field& field : document.fields) {
        for (const int word : field) frequencies_[word] += counts[word]++ == 0 ? 1 : 0;
        length += static_cast<double>(field.size());
      }
      mean_length_ += length / static_cast<double>(documents.size());
    }
  }

  void set(Bm25Parameters parameters) { parameters_ = parameters; }

  Scores scores(const PlainQuery& query) const {
    if (query.kind == PlainQuery::kGroup) return group_scores(query);
    std::vector<int> counts;
    counts.reserve(documents_.size());
    for (size_t document = 0; document < documents_.size(); ++document) {
      counts.push_back(count(query, document));
    }
    double weight = 0;
    for (const int word : query.words) weight += idf(frequencies_[word]);
    if (query.kind == PlainQuery::kPrefix) {
      weight = idf(static_cast<double>(std::ranges::count_if(counts, std::identity())));
    }
    Scores scores(documents_.size());
    const auto [k1, b] = parameters_;
    for (size_t document = 0; document < scores.size(); ++document) {
      const double tf = counts[document];
      if (tf == 0) continue;
      scores[document] =
          weight * tf * (k1 + 1) / (tf + (k1 * (1 - b + (b * lengths_[document] / mean_length_))));
    }
    return scores;
  }

 private:
  double idf(double frequency) const {
    return std::log(
        1 + ((static_cast<double>(documents_.size()) - frequency + 0.5) / (frequency + 0.5)));
  }

  Scores group_scores(const PlainQuery& group) const {
    Scores sums(documents_.size());
    std::vector<bool> ruled_out(documents_.size());
    for (const PlainQuery& clause : group.clauses) {
      const Scores own = scores(clause);
      for (size_t document = 0; document < own.size(); ++document) {
        if (clause.mark == (own[document] ? '-' : '+')) ruled_out[document] = true;
        if (own[document]) sums[document] = sums[document].value_or(0) + *own[document];
      }
    }
    for (size_t document = 0; document < sums.size(); ++document) {
      if (ruled_out[document]) sums[document].reset();
    }
    return sums;
  }

  int count(const PlainQuery& leaf, size_t document) const {
    const std::array<int, 100>& counts = counts_[document];
    if (leaf.kind == PlainQuery::kPrefix) {
      const auto* const first = counts.begin() + (leaf.words[0] / 10 * 10);
      return std::accumulate(first, first + 10, 0);
    }
    int rarest = INT32_MAX;
    for (const int word : leaf.words) rarest = std::min(rarest, counts[word]);
    if (rarest == 0 || leaf.words.size() == 1) return rarest;
    size_t matches = 0;
    for (const Field& field : documents_[document].fields) {
      std::set<int> least_shifts;
      std::vector<int> positions;
      place(leaf, field, positions, INT32_MAX / 2, INT32_MIN / 2, least_shifts);
      matches += least_shifts.size();
    }
    return std::min(rarest, static_cast<int>(matches));
  }

  // Tries every position for the next word. Twins keep their order.
  static void place(const PlainQuery& phrase, const Field& field, std::vector<int>& positions,
                    int least, int greatest, std::set<int>& least_shifts) {
    const int word = static_cast<int>(positions.size());
    if (positions.size() == phrase.words.size()) {
      least_shifts.insert(least);
      return;
    }
    int first = std::max(0, greatest - phrase.slack + word);
    for (int earlier = 0; earlier < word; ++earlier) {
      if (phrase.words[earlier] == phrase.words[word])
        first = std::max(first, positions[earlier] + 1);
    }
    const int end = std::min(static_cast<int>(field.size()), least + phrase.slack + word + 1);
    for (int position = first; position < end; ++position) {
      if (field[position] != phrase.words[word]) continue;
      positions.push_back(position);
      place(phrase, field, positions, std::min(least, position - word),
            std::max(greatest, position - word), least_shifts);
      positions.pop_back();
    }
  }

  const std::vector<PlainDocument>& documents_;
  Bm25Parameters parameters_;
  std::vector<std::array<int, 100>> counts_;
  std::array<double, 100> frequencies_{};
  std::vector<double> lengths_;
  double mean_length_ = 0;
};

}  // namespace thresher
