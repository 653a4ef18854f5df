#include "table.h"

#include <charconv>

#include "formats/avro.h"
#include "formats/sync_marker.h"

namespace thresher::python {

class TableColumn {
 public:
  TableColumn(nb::handle field, bool numbered) : name_(field["name"]) {
    const std::string type = to_utf8(field["type"]);
    if (type == "string") {
      kind_ = numbered && to_utf8(name_) == "id" ? Kind::kDecimal : Kind::kText;
    } else {
      kind_ = type == "long" ? Kind::kInteger : Kind::kReal;
    }
  }

  void start_block() { latest_ = {}; }

  void read(ByteReader& row) {
    if (kind_ == Kind::kText) {
      // An id or a topic stands in many rows, one after another.
      const std::string_view text = read_avro_string(row);
      if (!latest_.is_valid() || text != latest_text_) latest_ = to_str(text);
      latest_text_ = text;
      texts_.append(latest_);
    } else if (kind_ == Kind::kReal) {
      reals_.push_back(row.fixed<double>());
    } else if (kind_ == Kind::kInteger) {
      integers_.push_back(read_avro_long(row));
    } else {
      const std::string_view text = read_avro_string(row);
      std::from_chars(text.data(), text.data() + text.size(), *integers_.extend(1));
    }
  }

  void move_into(const nb::dict& table) {
    if (kind_ == Kind::kText) {
      table[name_] = texts_;
    } else {
      table[name_] =
          kind_ == Kind::kReal ? to_array(std::move(reals_)) : to_array(std::move(integers_));
    }
  }

 private:
  enum class Kind : uint8_t { kText, kDecimal, kInteger, kReal };

  nb::object name_;
  Kind kind_;
  nb::object latest_;
  std::string_view latest_text_;  // In the current block.
  nb::list texts_;
  ResultArray<int64_t> integers_;
  ResultArray<double> reals_;
};

TableSink::TableSink(Call& call, bool numbered) : call_(call), numbered_(numbered) {}

TableSink::~TableSink() = default;

void TableSink::write(std::string_view bytes) {
  call_.post([this, copy = std::string(bytes)] {
    columns_.empty() ? read_header(copy) : read_blocks(copy);
  });
}

void TableSink::read_blocks(std::string_view bytes) {
  // A block is its number of rows, its size, the rows, and a marker.
  for (waiting_ += bytes; waiting_.size() > kSyncMarker.size();) {
    ByteReader reader(waiting_);
    const int64_t count = read_avro_long(reader);
    const size_t size = static_cast<size_t>(read_avro_long(reader)) + kSyncMarker.size();
    if (reader.size() < size) return;
    read_rows(count, reader.bytes(size));
    waiting_.erase(0, waiting_.size() - reader.size());
  }
}

nb::dict TableSink::take_columns() {
  nb::dict table;
  for (TableColumn& column : columns_) column.move_into(table);
  return table;
}

void TableSink::read_header(std::string_view header) {
  ByteReader reader(header.substr(kAvroMagic.size()));
  read_avro_long(reader);
  while (read_avro_string(reader) != "avro.schema") read_avro_string(reader);
  const nb::object schema =
      nb::module_::import_("json").attr("loads")(to_str(read_avro_string(reader)));
  for (const nb::handle field : schema["fields"]) columns_.emplace_back(field, numbered_);
}

void TableSink::read_rows(int64_t count, std::string_view block) {
  for (TableColumn& column : columns_) column.start_block();
  for (ByteReader rows(block); count > 0; --count) {
    for (TableColumn& column : columns_) column.read(rows);
  }
}

}  // namespace thresher::python
