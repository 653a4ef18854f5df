#include <deque>

#include "arrow_array.h"
#include "base/error.h"
#include "call.h"
#include "column.h"

namespace thresher::python {
namespace {

using Kind = ArrowType::Kind;

void* contents_of(nb::handle capsule, const char* name) {
  void* const contents = PyCapsule_GetPointer(capsule.ptr(), name);
  if (contents == nullptr) throw nb::python_error();
  return contents;
}

uint64_t rough_size(const ArrowType& type, const ArrowArray& array, int64_t index) {
  constexpr uint64_t kUsualValue = 8;
  if (type.is_null(array, index)) return 1;
  switch (type.kind()) {
    case Kind::kDictionary:
      return rough_size(type.inner(), *array.dictionary, type.number(array, index));
    case Kind::kList:
      return kUsualValue * (type.number(array, index + 1) - type.number(array, index));
    case Kind::kInteger:
      return kUsualValue;
    default:
      return 1 + type.bytes(array, index).size();
  }
}

class ArrowColumn final : public ValueColumn {
 public:
  ArrowColumn(nb::handle pieces, ColumnRules rules)
      : ValueColumn(std::move(rules)),
        pieces_(checked(PyObject_GetIter(pieces.ptr()))),
        is_whole_(PyList_Check(pieces.ptr())) {
    while (is_whole_ && fetch()) {
    }
  }

  std::optional<uint64_t> size() const override {
    if (!is_whole_) return std::nullopt;
    uint64_t size = size_read();
    int64_t first = index_;
    for (const TypedArray& waiting : arrays_) {
      for (int64_t index = std::exchange(first, 0); index < waiting.array.held.length; ++index) {
        size += rough_size(*waiting.type, waiting.array.held, index);
      }
    }
    return size;
  }

 private:
  struct TypedArray {
    std::shared_ptr<const ArrowType> type;
    ArrowOwner<ArrowArray> array;
  };

  Value read(Cells& out) override {
    while (arrays_.empty() || index_ == arrays_.front().array.held.length) {
      if (!arrays_.empty()) arrays_.pop_front();
      index_ = 0;
      if (arrays_.empty() && !fetch()) return Value::kEnd;
    }
    const auto& [type, array] = arrays_.front();
    count_read(rough_size(*type, array.held, index_));
    return add(*type, array.held, index_++, out);
  }

  Value add(const ArrowType& type, const ArrowArray& array, int64_t index, Cells& out) const {
    if (type.is_null(array, index)) {
      add_element(nb::none(), out);
    } else if (type.kind() == Kind::kText) {
      out.add(type.bytes(array, index));
    } else if (type.kind() == Kind::kBinary) {
      add_element(to_bytes(type.bytes(array, index)), out);
    } else if (type.kind() == Kind::kDictionary) {
      return add(type.inner(), *array.dictionary, type.number(array, index), out);
    } else if (type.kind() == Kind::kList) {
      const int64_t end = type.number(array, index + 1);
      for (int64_t element = type.number(array, index); element < end; ++element) {
        add(type.inner(), *array.children[0], element, out);
      }
      return Value::kList;
    } else if (type.is_signed()) {
      out.add_decimal(type.number(array, index));
    } else {
      out.add_decimal(static_cast<uint64_t>(type.number(array, index)));
    }
    return Value::kText;
  }

  // Adds an array, which may be empty. False at the end.
  bool fetch() {
    if (!stream_) return open_piece();
    TypedArray& next = arrays_.emplace_back();
    next.type = type_;
    int status = 0;
    {
      // The producer may read a file, on threads that want the GIL.
      const WithoutGil released;
      status = stream_->held.get_next(&stream_->held, &next.array.held);
    }
    check(status);
    if (next.array.held.release == nullptr) {
      next.array.held.length = 0;
      stream_.reset();
    }
    return true;
  }

  bool open_piece() {
    const nb::object piece = next_of(pieces_);
    if (!piece.is_valid()) return false;
    ArrowOwner<ArrowSchema> schema;
    TypedArray& first = arrays_.emplace_back();
    if (nb::hasattr(piece, "__arrow_c_stream__")) {
      const nb::object capsule = piece.attr("__arrow_c_stream__")();
      stream_.emplace().take(contents_of(capsule, "arrow_array_stream"));
      check(stream_->held.get_schema(&stream_->held, &schema.held));
    } else {
      const nb::object capsules = piece.attr("__arrow_c_array__")();
      schema.take(contents_of(capsules[0], "arrow_schema"));
      first.array.take(contents_of(capsules[1], "arrow_array"));
    }
    first.type = type_ = std::make_shared<ArrowType>(schema.held);
    if (!is_readable(*type_, rules().takes_lists)) {
      const std::string fault =
          fmt::format("expected a column of strings, not of the Arrow type '{}'; cast it first",
                      schema.held.format);
      throw nb::type_error(fault.c_str());
    }
    return true;
  }

  bool is_readable(const ArrowType& type, bool as_list) const {
    if (type.kind() == Kind::kDictionary) return is_readable(type.inner(), as_list);
    if (type.kind() == Kind::kList) return as_list && is_readable(type.inner(), false);
    return type.kind() == Kind::kInteger ? rules().takes_integers : type.kind() != Kind::kOther;
  }

  void check(int status) {
    if (status == 0) return;
    const char* const cause = stream_->held.get_last_error(&stream_->held);
    throw Error("the Arrow stream failed: {}", cause != nullptr ? cause : std::strerror(status));
  }

  nb::object pieces_;
  bool is_whole_;
  std::optional<ArrowOwner<ArrowStream>> stream_;
  std::shared_ptr<const ArrowType> type_;  // Of the latest piece.
  std::deque<TypedArray> arrays_;
  int64_t index_ = 0;  // In the first of them.
};

}  // namespace

std::unique_ptr<ValueColumn> arrow_column(nb::handle pieces, ColumnRules rules) {
  return std::make_unique<ArrowColumn>(pieces, std::move(rules));
}

}  // namespace thresher::python
