#include "live/log_entry.h"

#include "base/encoding.h"

namespace thresher {

Bytes encode_baskets(const Baskets& baskets) {
  Bytes out;
  put_varint(out, baskets.names.size());
  for (const std::string_view name : baskets.names) put_string(out, name);
  for (size_t index = 0; index < baskets.size(); ++index) {
    put_varint(out, baskets[index].size());
    for (const uint32_t item : baskets[index]) put_varint(out, item);
  }
  return out;
}

void add_log_entry(std::string_view entry, Tally& tally) {
  ByteReader reader(entry);
  Buffer<uint32_t> duplicates;
  for (auto left = reader.fixed<uint16_t>(); left > 0; --left) {
    duplicates.push_back(reader.fixed<uint16_t>());
  }
  Buffer<std::string_view> names;
  for (uint64_t left = reader.varint(); left > 0; --left) names.push_back(reader.string());
  Buffer<uint32_t> items;
  Buffer<uint32_t> ends;
  while (!reader.empty()) {
    const uint64_t size = reader.varint();
    for (uint64_t left = size; left > 0; --left) {
      const uint64_t item = reader.varint();
      if (item >= names.size() || size > kLargestBasket) throw DamagedData("the log is damaged");
      items.push_back(static_cast<uint32_t>(item));
    }
    ends.push_back(static_cast<uint32_t>(items.size()));
  }
  tally.add({names, items, ends}, duplicates);
}

}  // namespace thresher
