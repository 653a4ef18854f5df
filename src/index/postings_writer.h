#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/string_list.h"
#include "base/string_sorter.h"
#include "engine/stage.h"
#include "output/row_writer.h"

namespace thresher {

enum class PostingsLayout : uint8_t {
  kRows,           // term, id, count
  kHadoop,         // term<TAB><id,count>;<id,count>;<total,count>.   Ids are in byte order.
  kHadoopOffsets,  // term<TAB>id#offset;id#offset   An offset is that of the occurrence's line.
};
inline constexpr auto kPostingsLayouts = std::to_array<Named<PostingsLayout>>({
    {"rows", PostingsLayout::kRows},
    {"hadoop", PostingsLayout::kHadoop},
    {"hadoop-offsets", PostingsLayout::kHadoopOffsets},
});

// What a listing looks like. The Hadoop layouts are forms of TSV; other formats get rows.
struct PostingsForm {
  // Throws Error if the layout has no room for positions.
  PostingsForm(PostingsLayout wanted, bool positions, RowFormat format);

  PostingsLayout layout;
  bool places;  // Whether postings come with positions or offsets.
  RowLayout rows;
};

// Writes postings to a task's first output, which is a RowSink of `form.rows`.
class PostingsWriter {
 public:
  PostingsWriter(const PostingsForm& form, Task& task);

  void begin_term(std::string_view term);
  void add(std::string_view id, uint64_t count, std::span<const uint32_t> places);
  void end_term();
  // Adds the terms and postings to the task's counters.
  void finish();

 private:
  void write_sorted_counts();
  void written(size_t bytes);

  const PostingsForm& form_;
  Task& task_;
  Bytes& out_;
  RowWriter rows_;
  std::string_view term_cell_;
  bool first_entry_ = true;
  size_t unoffered_ = 0;
  uint64_t terms_ = 0;
  uint64_t postings_ = 0;

  // One term's postings, for the layout that sorts them.
  StringList ids_;
  Buffer<uint64_t> counts_;
  Buffer<std::string_view> id_views_;
  StringSorter sorter_;
};

}  // namespace thresher
