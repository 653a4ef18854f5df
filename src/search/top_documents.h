#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "index/index_reader.h"
#include "search/bm25.h"

namespace thresher {

// The best of documents that come in ascending order, so that a tie goes to the one already here.
class TopDocuments {
 public:
  struct Entry {
    Score score;
    DocumentNumber number;
  };

  // `count` is not zero.
  explicit TopDocuments(size_t count) : count_(count) {
    heap_.reserve(std::min<size_t>(count, 64));
  }

  // The least score that can still enter.
  const Score& floor() const { return floor_; }
  // For a score that `count` documents are known to reach.
  void raise_floor(Score score) { floor_ = std::max(floor_, score); }

  // `score` reaches the floor.
  void add(DocumentNumber number, Score score) {
    if (heap_.size() < count_) {
      heap_.push_back({score, number});
      if (heap_.size() < count_) return;
      std::ranges::make_heap(heap_, Better());
    } else {
      replace_worst({score, number});
    }
    raise_floor(heap_.front().score + 1);
  }

  // Best first.
  std::span<const Entry> finish() {
    std::ranges::sort(heap_, Better());
    return heap_;
  }

 private:
  struct Better {
    bool operator()(const Entry& a, const Entry& b) const {
      return a.score + static_cast<Score>(a.number < b.number) > b.score;
    }
  };

  void replace_worst(Entry entry) {
    size_t hole = 0;
    for (size_t child = 1; child < count_; child = (2 * hole) + 1) {
      child += static_cast<size_t>(child + 1 < count_ && Better()(heap_[child], heap_[child + 1]));
      if (!Better()(entry, heap_[child])) break;
      heap_[hole] = heap_[child];
      hole = child;
    }
    heap_[hole] = entry;
  }

  size_t count_;
  std::vector<Entry> heap_;  // Once full, with the worst on top.
  Score floor_ = 0;
};

}  // namespace thresher
