#include "pairs/basket_builder.h"

#include <algorithm>

#include "formats/ascii.h"
#include "formats/faults.h"
#include "formats/tidy_name.h"
#include "text/byte_scan.h"

namespace thresher {
namespace {

// So much text is numbered at a time, within the cache.
constexpr size_t kWaitingBytes = 16 * kKiB;
// A line up to this long cannot be over the limit.
constexpr size_t kShortLine = 2 * (kLargestBasket - 1);

bool is_line(const Record& record) {
  return record.format == InputFormat::kLines || is_document(record.format);
}

}  // namespace

RecordKind kind_of(const Record& record, const BasketOptions& options) {
  if (record.skipped) return RecordKind::kNothing;
  if (record.is_list) return RecordKind::kBasket;
  // Such as the row with a table's totals.
  if (!record.fields.empty() && trimmed(record.fields[0]).empty()) return RecordKind::kNothing;
  if (!is_line(record) && !record.id_is_place) return RecordKind::kRow;
  if (record.fields.empty()) return RecordKind::kBasket;
  return is_line(record) || !options.separator.empty() ? RecordKind::kBasket : RecordKind::kStray;
}

BasketBuilder::BasketBuilder(BasketOptions options, bool keep_ids)
    : options_(std::move(options)), keep_ids_(keep_ids) {
  clear();
}

void BasketBuilder::add(const Record& record) {
  const bool at_spaces = is_line(record) && options_.separator.empty();
  for (const std::string_view field : record.fields) {
    at_spaces ? add_line(field) : add_cell(field);
  }
  end_basket(record.id, record.id_is_place);
}

void BasketBuilder::add_line(std::string_view line) {
  if (line.size() <= kShortLine && is_plain_ascii(line)) {
    set_waiting_lines(true);
    text_.append(line);
    text_.push_back(' ');
    return;
  }
  for (line = trimmed(line); !line.empty() && !over_limit_; line = trimmed(line)) {
    const auto size = static_cast<size_t>(std::ranges::find_if(line, is_space) - line.begin());
    add_item(line.substr(0, size));
    line.remove_prefix(size);
  }
}

void BasketBuilder::add_cell(std::string_view cell) {
  if (!options_.separator.empty()) {
    for (size_t end = 0; (end = cell.find(options_.separator)) != std::string_view::npos;) {
      add_item(cell.substr(0, end));
      cell.remove_prefix(end + options_.separator.size());
    }
  }
  add_item(cell);
}

void BasketBuilder::add_item(std::string_view item) {
  item = tidy_name(item, room_);
  if (!item.empty() && !over_limit_) add_word(item);
}

void BasketBuilder::add_word(std::string_view word) {
  set_waiting_lines(false);
  const auto begin = static_cast<uint32_t>(text_.size());
  text_.append(word);
  words_.push_back({begin, static_cast<uint32_t>(text_.size())});
  ++open_words_;
  if (text_.size() >= kWaitingBytes) settle();
}

void BasketBuilder::end_basket(std::string_view id, bool id_is_place) {
  if (std::exchange(open_words_, 0) > kLargestBasket) settle();
  if (std::exchange(over_limit_, false)) {
    items_.resize(items_.size() - open_size());
    ++stamp_;
    throw BadRecord("the basket is over the limit of 10,000 distinct items");
  }
  waiting_ends_.push_back(static_cast<uint32_t>(text_.size()));
  if (keep_ids_) {
    ids_.push_back(id);
    id_is_place_.push_back(id_is_place);
  }
  if (text_.size() >= kWaitingBytes) settle();
}

void BasketBuilder::set_waiting_lines(bool lines) {
  if (waiting_lines_ == lines) return;
  settle();
  waiting_lines_ = lines;
}

// The scan starts after the space that opens `text_`, and counts from there.
void BasketBuilder::find_words() {
  const size_t size = text_.size() - 1;
  const size_t room = scan_blocks(size) * kScanBlock;
  text_.resize(room + kScanBlock, ' ');
  scanned_.resize(room);
  scan_masks_.resize(2 * scan_blocks(size));
  words_.resize((room / 2) + kScanBlock);
  const Scan scan{text_.data() + 1, size, scanned_.data(), &words_[0].begin, scan_masks_.data()};
  words_.resize(scan_words(Tokenizer::kWhitespace, scan).runs);
  for (uint32_t& end : waiting_ends_) --end;
}

void BasketBuilder::settle() {
  if (waiting_lines_) find_words();
  text_.resize(text_.size() + 16, ' ');
  numbers_.resize(words_.size());
  vocabulary_.intern(text_.data() + (waiting_lines_ ? 1 : 0), words_, numbers_.data());
  stamps_.resize(vocabulary_.size(), 0);

  uint32_t* out = items_.extend(words_.size());
  size_t word = 0;
  const auto take_words_before = [&](uint32_t end) {
    const uint32_t stamp = stamp_;
    for (; word < words_.size() && words_[word].begin < end; ++word) {
      const uint32_t item = number(numbers_[word]);
      if (std::exchange(stamps_[item], stamp) != stamp) *out++ = item;
    }
  };
  for (const uint32_t end : waiting_ends_) {
    take_words_before(end);
    ends_.push_back(static_cast<uint32_t>(out - items_.data()));
    ++stamp_;
  }
  take_words_before(UINT32_MAX);
  items_.truncate(out);
  over_limit_ = open_size() > kLargestBasket;
  text_.assign(1, ' ');
  words_.clear();
  waiting_ends_.clear();
}

Baskets BasketBuilder::baskets() {
  settle();
  names_.resize(vocabulary_.size());
  for (uint32_t item = 0; item < names_.size(); ++item) names_[item] = vocabulary_[TermId{item}];
  return {names_, items_, ends_, keep_ids_ ? &ids_ : nullptr, id_is_place_};
}

void BasketBuilder::clear() {
  text_.assign(1, ' ');
  words_.clear();
  waiting_ends_.clear();
  vocabulary_.clear();
  stamps_.clear();
  stamp_ = 1;
  items_.clear();
  ends_.clear();
  ids_.clear();
  id_is_place_.clear();
}

}  // namespace thresher
