// Reads arrays that come through Arrow's C data interface.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace thresher::python {

// The layouts of these three are fixed by the interface.
struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  int64_t flags;
  int64_t child_count;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  int64_t length;
  int64_t null_count;
  int64_t offset;
  int64_t buffer_count;
  int64_t child_count;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowStream {
  int (*get_schema)(ArrowStream*, ArrowSchema*);
  int (*get_next)(ArrowStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowStream*);
  void (*release)(ArrowStream*);
  void* private_data;
};

// Owns one of them.
template <class Struct>
struct ArrowOwner {
  ArrowOwner() = default;
  ~ArrowOwner() {
    if (held.release != nullptr) held.release(&held);
  }
  ArrowOwner(const ArrowOwner&) = delete;
  ArrowOwner& operator=(const ArrowOwner&) = delete;

  void take(void* from) {
    held = *static_cast<Struct*>(from);
    static_cast<Struct*>(from)->release = nullptr;
  }

  Struct held{};
};

// How to read the arrays of one schema. An index counts from the array's own offset.
class ArrowType {
 public:
  enum class Kind : uint8_t { kOther, kNull, kText, kBinary, kInteger, kList, kDictionary };

  explicit ArrowType(const ArrowSchema& schema);

  Kind kind() const { return kind_; }
  // Of a list's elements or a dictionary's values.
  const ArrowType& inner() const { return *inner_; }
  bool is_signed() const { return signed_; }

  bool is_null(const ArrowArray& array, int64_t index) const;
  // Of text or binary.
  std::string_view bytes(const ArrowArray& array, int64_t index) const;
  // An integer, a dictionary's index, or where a list or a text begins.
  int64_t number(const ArrowArray& array, int64_t index) const;

 private:
  Kind kind_ = Kind::kOther;
  size_t width_ = 0;  // Of an entry in the second buffer.
  bool signed_ = true;
  std::unique_ptr<ArrowType> inner_;
};

}  // namespace thresher::python
