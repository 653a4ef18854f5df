#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "formats/block_codec.h"
#include "formats/text_encoding.h"
#include "input/batch_builder.h"
#include "input/field_finder.h"
#include "input/json_record.h"
#include "input/reader.h"

namespace thresher {

// What decoding needs on one thread. It passes from chunk to chunk, so that its memory is reused.
struct DecodeSpace {
  explicit DecodeSpace(ReadContext& context)
      : options(context.options),
        batch(context.options, context.files),
        fields(context.plan, context.log) {}

  // A value of a binary format, converted as `--encoding` says. Valid until the next call.
  std::string_view converted(std::string_view bytes) {
    if (options.encoding.empty()) return bytes;
    if (!transcoder) transcoder.emplace(options.encoding);
    scratch.clear();
    transcoder->convert(bytes, true, scratch);
    return view(scratch);
  }

  size_t memory() const {
    size_t total = batch.memory() + fields.memory() + json.memory() + scratch.memory();
    for (const Bytes& block : blocks) total += block.memory();
    return total;
  }

  const InputOptions& options;
  BatchBuilder batch;
  FieldFinder fields;
  JsonRecordParser json;
  BlockDecompressor decompressor;
  std::array<Bytes, 4> blocks;  // Decompressed: Avro needs one, a SequenceFile four.
  std::optional<Transcoder> transcoder;
  Bytes scratch;
};

}  // namespace thresher
