// Options as bytes. A struct lists its members once, in a fixed order:
//
//   template <class Self, class Archive>
//   static void members(Self& self, Archive& archive) { archive(self.a, self.b); }
//
// Members are numbers, enums, strings, vectors, optionals or such structs.
#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/encoding.h"

namespace thresher {

class ArchiveWriter {
 public:
  explicit ArchiveWriter(Bytes& out) : out_(out) {}

  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

 private:
  void put(const std::string& text) { put_string(out_, text); }
  template <class T>
  void put(const std::vector<T>& values) {
    put(values.size());
    for (const T& value : values) put(value);
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      put_fixed(out_, value);
    } else if constexpr (std::is_scalar_v<T>) {
      put_varint(out_, static_cast<uint64_t>(value));
    } else {
      T::members(value, *this);
    }
  }

  Bytes& out_;
};

// Throws DamagedData if the bytes run out.
class ArchiveReader {
 public:
  explicit ArchiveReader(ByteReader& in) : in_(in) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

 private:
  void get(std::string& text) { text = in_.string(); }
  template <class T>
  void get(std::vector<T>& values) {
    values.clear();
    for (uint64_t left = in_.varint(); left > 0; --left) get(values.emplace_back());
  }
  template <class T>
  void get(std::optional<T>& value) {
    value.reset();
    if (in_.varint() != 0) get(value.emplace());
  }
  template <class T>
  void get(T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      value = in_.fixed<T>();
    } else if constexpr (std::is_scalar_v<T>) {
      value = static_cast<T>(in_.varint());
    } else {
      T::members(value, *this);
    }
  }

  ByteReader& in_;
};

}  // namespace thresher
