#include "table.h"

#include <charconv>
#include <vector>

#include "formats/avro.h"

namespace thresher::python {
namespace {

// Ids, items and keywords repeat. A recent one is given again rather than made again.
class RecentStrs {
 public:
  nb::handle get(std::string_view text) {
    Slot& slot = slots_[std::hash<std::string_view>()(text) % slots_.size()];
    if (!slot.str.is_valid() || slot.text() != text) slot.str = to_str(text);
    return slot.str;
  }

 private:
  struct Slot {
    // Only an ASCII str holds its UTF-8. Any other gives what no text equals.
    std::string_view text() const {
      PyObject* const object = str.ptr();
      if (!PyUnicode_IS_ASCII(object)) return "\xFF";
      return {static_cast<const char*>(PyUnicode_DATA(object)),
              static_cast<size_t>(PyUnicode_GET_LENGTH(object))};
    }

    nb::object str;
  };

  std::vector<Slot> slots_{size_t{1} << 12};
};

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

  void read(ByteReader& row) {
    if (kind_ == Kind::kText) {
      texts_.append(recent_.get(read_avro_string(row)));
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
  RecentStrs recent_;
  nb::list texts_;
  ResultArray<int64_t> integers_;
  ResultArray<double> reals_;
};

std::string_view schema_in(std::string_view header) {
  ByteReader reader(header.substr(kAvroMagic.size()));
  read_avro_long(reader);
  while (read_avro_string(reader) != "avro.schema") read_avro_string(reader);
  return read_avro_string(reader);
}

}  // namespace

nb::dict decode_table(std::span<std::string> writes, bool numbered) {
  const nb::object schema =
      nb::module_::import_("json").attr("loads")(to_str(schema_in(writes[0])));
  std::vector<TableColumn> columns;
  for (const nb::handle field : schema["fields"]) columns.emplace_back(field, numbered);

  // Each block comes as its counts, and then its rows.
  for (size_t index = 1; index + 1 < writes.size(); index += 2) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    ByteReader counts(writes[index]);
    const std::string block = std::move(writes[index + 1]);
    ByteReader rows(block);
    for (int64_t left = read_avro_long(counts); left > 0; --left) {
      for (TableColumn& column : columns) column.read(rows);
    }
  }
  nb::dict table;
  for (TableColumn& column : columns) column.move_into(table);
  return table;
}

}  // namespace thresher::python
