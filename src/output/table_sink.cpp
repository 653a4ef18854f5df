#include "output/table_sink.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <vector>

#include "base/take_until.h"
#include "output/row_writer.h"
#include "text/utf8.h"

namespace thresher {
namespace {

// One long cell must not push all later rows apart.
constexpr size_t kWidestColumn = 60;

size_t display_width(std::string_view text) {
  size_t width = 0;
  for (uint32_t place = 0; place < text.size();) {
    const auto character = static_cast<UChar32>(next_character(text, place));
    if (character < 0x300) {
      ++width;
    } else if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) == 0) {
      const int32_t kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
      width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
    }
  }
  return width;
}

class TableSink final : public RowSink {
 public:
  TableSink(const RowLayout& layout, Sink& out, size_t look_ahead)
      : columns_(layout.columns), widths_(columns_.size()), out_(out), look_ahead_(look_ahead) {
    if (!layout.header) return;
    RowWriter header(layout, held_);
    for (const Column& column : columns_) header.text(column.name);
    measure(view(held_).substr(0, held_.size() - 1));
  }

  void write(std::string_view rows) override {
    while (!rows.empty()) {
      const std::string_view row = take_until(rows, '\n');
      measure(row);
      held_.append(row);
      held_.push_back('\n');
      if (++rows_ >= look_ahead_) align_held();
    }
    send();
  }

  void finish() override {
    align_held();
    send();
  }

 private:
  void measure(std::string_view row) {
    for (size_t& width : widths_) {
      width = std::max(width, std::min(display_width(take_until(row, '\t')), kWidestColumn));
    }
  }

  void align_held() {
    for (std::string_view rows = view(held_); !rows.empty();) align(take_until(rows, '\n'));
    held_.clear();
  }

  void align(std::string_view row) {
    size_t gap = 0;
    for (size_t column = 0; column < columns_.size(); ++column) {
      const std::string_view cell = take_until(row, '\t');
      const size_t slack = widths_[column] - std::min(widths_[column], display_width(cell));
      const ColumnType type = columns_[column].type;
      const bool to_right = type == ColumnType::kInteger || type == ColumnType::kReal;
      aligned_.resize(aligned_.size() + gap + (to_right ? slack : 0), ' ');
      aligned_.append(cell);
      gap = 2 + (to_right ? 0 : slack);
    }
    aligned_.push_back('\n');
  }

  void send() {
    out_.write(view(aligned_));
    aligned_.clear();
  }

  std::vector<Column> columns_;
  std::vector<size_t> widths_;
  Sink& out_;
  size_t look_ahead_;
  size_t rows_ = 0;
  Bytes held_;
  Bytes aligned_;
};

}  // namespace

std::unique_ptr<RowSink> make_table_sink(const RowLayout& layout, Sink& out, size_t look_ahead) {
  return std::make_unique<TableSink>(layout, out, look_ahead);
}

}  // namespace thresher
