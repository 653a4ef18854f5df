#include "formats/avro_reader.h"
#include "input/container_reader.h"
#include "input/decode_space.h"

namespace thresher {
namespace {

using Field = FieldFinder::Field;
using Kind = AvroType::Kind;

// Goes through one value, and gives the fields that are wanted to a finder.
class ValueWalker {
 public:
  ValueWalker(const AvroSchema& schema, ByteReader& in, FieldFinder& finder, DecodeSpace& space)
      : schema_(schema), in_(in), finder_(finder), space_(space) {}

  // `field` is null if nothing in the value is wanted.
  void walk(const AvroType& type, Field* field, int depth) {
    if (field == nullptr && type.takes_no_bytes) return;
    switch (type.kind) {
      case Kind::kNull:
        finder_.put_nothing(*field);
        break;
      case Kind::kBoolean:
        put(field, in_.fixed<uint8_t>() != 0 ? "true" : "false");
        break;
      case Kind::kLong:
        put_number(field, read_avro_long(in_));
        break;
      case Kind::kFloat:
        put_number(field, in_.fixed<float>());
        break;
      case Kind::kDouble:
        put_number(field, in_.fixed<double>());
        break;
      case Kind::kString:
        put(field, read_avro_string(in_));
        break;
      case Kind::kBytes:
        put_bytes(field, type, read_avro_string(in_));
        break;
      case Kind::kFixed:
        put_bytes(field, type, in_.bytes(type.size));
        break;
      case Kind::kEnum:
        put(field, type.names[read_choice(type.names.size())]);
        break;
      case Kind::kUnion:
        walk_branch(type, field, depth);
        break;
      case Kind::kArray:
      case Kind::kMap:
        walk_items(type, field, deeper(depth));
        break;
      case Kind::kRecord:
        walk_fields(type, field, deeper(depth));
        break;
    }
  }

 private:
  static int deeper(int depth) {
    if (depth == kMaxNesting) throw DamagedData(kTooDeep);
    return depth + 1;
  }
  static bool wants(const Field* field) { return field != nullptr && field->wanted(); }

  size_t read_choice(size_t choices) {
    const auto choice = static_cast<uint64_t>(read_avro_long(in_));
    if (choice >= choices) throw DamagedData("the data does not match its schema");
    return choice;
  }

  void put(const Field* field, std::string_view text) {
    if (wants(field)) finder_.put(*field, text);
  }

  template <class Number>
  void put_number(const Field* field, Number number) {
    if (wants(field)) finder_.put_copy(*field, fmt::format("{}", number));
  }

  void put_bytes(const Field* field, const AvroType& type, std::string_view bytes) {
    if (!wants(field)) return;
    if (type.logical != AvroType::Logical::kText) {
      finder_.put_copy(*field, logical_text(type, bytes));
    } else if (space_.options.encoding.empty()) {
      finder_.put(*field, bytes);
    } else {
      finder_.put_copy(*field, space_.converted(bytes));
    }
  }

  void walk_branch(const AvroType& type, Field* field, int depth) {
    const AvroType& branch = schema_[type.children[read_choice(type.children.size())]];
    if (branch.kind == Kind::kUnion) throw DamagedData("the schema has a union inside a union");
    walk(branch, field, depth);
  }

  void walk_items(const AvroType& type, Field* field, int depth) {
    const AvroType& item = schema_[type.children.front()];
    const bool is_map = type.kind == Kind::kMap;
    size_t position = 0;
    const size_t list = finder_.begin_list();
    while (uint64_t left = read_avro_run(in_)) {
      // Such items are all alike, and the data does not bound their number.
      if (!is_map && item.takes_no_bytes) left = 1;
      for (; left > 0; --left, ++position) {
        walk(item, is_map ? finder_.child(field, position, read_avro_string(in_)) : field, depth);
      }
    }
    finder_.end_list(list);
    if (position == 0 && field != nullptr) finder_.put_nothing(*field);
  }

  void walk_fields(const AvroType& type, Field* field, int depth) {
    for (size_t position = 0; position < type.children.size(); ++position) {
      walk(schema_[type.children[position]], finder_.child(field, position, type.names[position]),
           depth);
    }
  }

  const AvroSchema& schema_;
  ByteReader& in_;
  FieldFinder& finder_;
  DecodeSpace& space_;
};

class AvroPiece final : public ContainerPiece {
 public:
  AvroPiece(std::shared_ptr<const AvroHeader> header, PooledBytes frames, uint64_t first_number)
      : ContainerPiece(std::move(frames), header->codec, first_number),
        header_(std::move(header)) {}

 private:
  uint64_t open_frame(ByteReader& frames, DecodeSpace& space) override {
    const AvroBlock block = read_avro_block(frames, *header_);
    records_ = ByteReader(
        space.decompressor.decompress(header_->codec, block.bytes, space.blocks.front()));
    return block.count;
  }

  void add_record(const InputFile& file, uint64_t number, DecodeSpace& space) override {
    const ByteReader start = records_;
    space.fields.add(space.batch, file, number, [&](FieldFinder& finder, Field& root) {
      records_ = start;
      ValueWalker(header_->schema, records_, finder, space).walk(header_->schema.root(), &root, 0);
    });
  }

  bool frame_is_used_up() const override { return records_.empty(); }

  std::shared_ptr<const AvroHeader> header_;
  ByteReader records_{{}};
};

}  // namespace

std::unique_ptr<FormatReader> read_avro(StreamReader in, ReadContext& context) {
  auto header = std::make_shared<const AvroHeader>(read_header(in, read_avro_header));
  if (header->codec != Codec::kNone) context.log.add_detail(InputFormat::kAvro, header->codec_name);
  return std::make_unique<ContainerReader<AvroPiece, AvroHeader, read_avro_block>>(
      std::move(in), header, header->sync_marker, kSyncSize);
}

}  // namespace thresher
