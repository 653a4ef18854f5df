#include "output/npz_writer.h"

#include <libdeflate.h>

#include <array>
#include <deque>
#include <string>
#include <utility>

#include "base/encoding.h"

namespace thresher {
namespace {

constexpr uint16_t kZip64Version = 45;
constexpr uint16_t kZip64Field = 1;
constexpr uint32_t kSeeZip64 = UINT32_MAX;
constexpr uint16_t kFirstOf1980 = 0x21;

template <class... Fields>
void put_fields(Bytes& out, Fields... fields) {
  (put_fixed(out, fields), ...);
}

std::string npy_header(std::string_view type, std::string_view shape) {
  std::string text =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
  constexpr size_t kSize = 128;
  constexpr std::string_view kStart("\x93NUMPY\1\0\x76\0", 10);  // Ends with the text's length.
  text.resize(kSize - kStart.size() - 1, ' ');
  return std::string(kStart) + text + '\n';
}

// One array of the archive, stored without compression.
class Member final : public Sink {
 public:
  Member(File& file, uint64_t offset, std::string name, std::string_view header, uint64_t data_size)
      : file_(file), offset_(offset), name_(std::move(name)), size_(header.size() + data_size) {
    next_ = data_begin();
    write(header);
  }

  uint64_t end() const { return data_begin() + size_; }

  void write(std::string_view bytes) override {
    crc_ = libdeflate_crc32(crc_, bytes.data(), bytes.size());
    file_.write_at(next_, bytes);
    next_ += bytes.size();
  }

  // Writes its local header, and appends its entry to `directory`.
  void finish(Bytes& directory) const {
    if (next_ != end())
      throw Error("{}: {} does not match the matrix's shape", file_.name(), name_);
    Bytes local;
    put_fields(local, uint32_t{0x04034B50});
    put_description(local, kLocalExtraSize);
    local.append(name_);
    put_fields(local, kZip64Field, uint16_t{16}, size_, size_);
    file_.write_at(offset_, view(local));

    put_fields(directory, uint32_t{0x02014B50}, kZip64Version);
    put_description(directory, 28);
    // No comment, the first disk and no attributes; then the offset.
    put_fields(directory, uint16_t{0}, uint16_t{0}, uint16_t{0}, uint32_t{0}, kSeeZip64);
    directory.append(name_);
    put_fields(directory, kZip64Field, uint16_t{24}, size_, size_, offset_);
  }

 private:
  static constexpr uint16_t kLocalExtraSize = 20;

  uint64_t data_begin() const { return offset_ + 30 + name_.size() + kLocalExtraSize; }

  // What both headers hold: version, flags, method, time, date, checksum and sizes.
  void put_description(Bytes& out, uint16_t extra_size) const {
    put_fields(out, kZip64Version, uint16_t{0}, uint16_t{0}, uint16_t{0}, kFirstOf1980, crc_,
               kSeeZip64, kSeeZip64, static_cast<uint16_t>(name_.size()), extra_size);
  }

  File& file_;
  uint64_t offset_;
  std::string name_;
  uint64_t size_;
  uint64_t next_ = 0;
  uint32_t crc_ = 0;
};

// The matrix's `row_sizes` stream is its own, which sums them into the array of offsets.
class NpzWriter final : public MatrixSink, Sink {
 public:
  explicit NpzWriter(File& file) : file_(file) {}

  Streams begin(const MatrixShape& shape) override {
    index_size_ = shape.wide() ? 8 : 4;
    const std::string index_type = fmt::format("<i{}", index_size_);
    add("format", "|S3", "", 3).write("csr");
    const std::array size = {shape.rows, shape.columns};
    add_vector("shape", "<i8", 2, 8).write(bytes_of<uint64_t>(size));
    offsets_ = &add_vector("indptr", index_type, shape.rows + 1, index_size_);
    offsets_->write(std::string(index_size_, '\0'));
    Member& columns = add_vector("indices", index_type, shape.entries, index_size_);
    return {*this, columns, add_vector("data", "<f8", shape.entries, 8)};
  }

  void finish() override {
    Bytes tail;
    for (const Member& member : members_) member.finish(tail);
    const uint64_t begin = members_.back().end();
    const uint64_t size = tail.size();
    const uint64_t count = members_.size();
    // The ZIP64 end record, its locator, and the plain end record.
    put_fields(tail, uint32_t{0x06064B50}, uint64_t{44}, kZip64Version, kZip64Version, uint32_t{0},
               uint32_t{0}, count, count, size, begin);
    put_fields(tail, uint32_t{0x07064B50}, uint32_t{0}, begin + size, uint32_t{1});
    put_fields(tail, uint32_t{0x06054B50}, uint32_t{0}, static_cast<uint16_t>(count),
               static_cast<uint16_t>(count), kSeeZip64, kSeeZip64, uint16_t{0});
    file_.write_at(begin, view(tail));
  }

 private:
  void write(std::string_view row_sizes) override {
    Bytes offsets;
    for (ByteReader sizes(row_sizes); !sizes.empty();) {
      entries_ += sizes.fixed<uint32_t>();
      std::memcpy(offsets.extend(index_size_), &entries_, index_size_);
    }
    offsets_->write(view(offsets));
  }

  Member& add(std::string_view name, std::string_view type, std::string_view shape, uint64_t size) {
    return members_.emplace_back(file_, members_.empty() ? 0 : members_.back().end(),
                                 fmt::format("{}.npy", name), npy_header(type, shape), size);
  }

  Member& add_vector(std::string_view name, std::string_view type, uint64_t length, size_t width) {
    return add(name, type, fmt::format("{},", length), length * width);
  }

  File& file_;
  std::deque<Member> members_;
  Member* offsets_ = nullptr;
  size_t index_size_ = 0;
  uint64_t entries_ = 0;
};

}  // namespace

std::unique_ptr<MatrixSink> make_npz_writer(File& file) {
  return std::make_unique<NpzWriter>(file);
}

}  // namespace thresher
