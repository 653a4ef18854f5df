#include "hadoop/task_report.h"

#include "hadoop/packing.h"

namespace thresher {
namespace {

constexpr uint8_t kEnding = UINT8_MAX;

}  // namespace

void report_output(size_t index, std::string_view bytes, Sink& stream) {
  stream.write(std::string(1, static_cast<char>(index)));
  pack(bytes, stream);
}

void report_ending(std::string_view bytes, Sink& stream) { report_output(kEnding, bytes, stream); }

Bytes read_report(StreamReader& stream, std::span<Sink* const> outputs) {
  while (true) {
    const auto index = ByteReader(stream.peek_some()).fixed<uint8_t>();
    stream.consume(1);
    Bytes bytes = unpack(stream);
    if (index == kEnding) return bytes;
    if (index >= outputs.size()) throw DamagedData("a task reported on another stage");
    outputs[index]->write(view(bytes));
  }
}

}  // namespace thresher
