#include "catalog/shelves.h"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/replies.h"

namespace thresher {
namespace {

class Shelver final : public Reducer {
 public:
  Shelver(const std::function<uint32_t(uint32_t)>& topic_of, Shuffle& cards)
      : topic_of_(topic_of), cards_(cards) {}

  void reduce(Slice& slice, Task& task) override {
    for (const Group& batch : slice.groups()) {
      read(slice.payload(batch.parts.front()), key_number(batch.key));
      std::ranges::sort(entries_, {},
                        [](const Entry& entry) { return std::pair(entry.shelf, entry.row); });
      BlockBuilder block(task.new_origin());
      for (const Entry& entry : entries_) {
        std::array<char, sizeof entry.shelf + sizeof entry.row> key{};
        store(store(key.data(), big_endian(entry.shelf)), big_endian(entry.row));
        block.payload().append(entry.card);
        block.add({key.data(), key.size()}, 1);
      }
      task.emit(cards_, std::move(block).finish());
    }
  }

 private:
  struct Entry {
    uint64_t shelf;  // The topic, then the distance from its centre.
    uint64_t row;
    std::string_view card;
  };

  void read(std::string_view kept, uint64_t row) {
    entries_.clear();
    for (ByteReader reader(kept); !reader.empty();) {
      const auto placement = reader.fixed<Placement>();
      // The bits of floats that are not negative sort as they do.
      const uint32_t distance = ~std::bit_cast<uint32_t>(placement.similarity);
      const uint64_t topic = topic_of_(placement.node);
      entries_.push_back({(topic << 32) | distance, row++, reader.string()});
    }
  }

  const std::function<uint32_t(uint32_t)>& topic_of_;
  Shuffle& cards_;
  Buffer<Entry> entries_;
};

class CardCounter final : public Reducer {
 public:
  void reduce(Slice& slice, Task& task) override {
    put_varint(task.shared(), task.number());
    put_varint(task.shared(), slice.groups().size());
  }
};

class CardWriter final : public Reducer {
 public:
  CardWriter(const std::unordered_map<uint64_t, uint64_t>& first_places,
             const Shelves::Format& format)
      : first_places_(first_places), format_(format) {}

  void reduce(Slice& slice, Task& task) override {
    uint64_t place = first_places_.at(task.number());
    for (const Group& card : slice.groups()) {
      format_(static_cast<uint32_t>(key_number(card.key) >> 32), place++,
              Card::decode(slice.payload(card.parts.front())), task.output(0));
      task.offer_output();
    }
  }

 private:
  const std::unordered_map<uint64_t, uint64_t>& first_places_;
  const Shelves::Format& format_;
};

}  // namespace

void keep_cards(const WeightedBatch& batch, std::span<const Placement> placements, Task& task,
                Shuffle& placed) {
  Bytes kept;
  for (size_t document = 0; document < placements.size(); ++document) {
    put_fixed(kept, placements[document]);
    put_string(kept, batch.id(document));
  }
  keep(task, placed, Origin{batch.first_row()}, placements.size(), std::move(kept));
}

Shelves::Shelves(Runner& runner, Shuffle& placed, const std::function<uint32_t(uint32_t)>& topic_of)
    : runner_(runner), cards_(runner.make_shuffle()) {
  runner.reduce(placed, {.name = "sorting", .make_reducer = maker<Shelver>(topic_of, *cards_)});
  const StageResult counted =
      runner.reduce(*cards_, {.name = "ranking", .make_reducer = maker<CardCounter>()});
  uint64_t place = 0;
  for (ByteReader slices(view(counted.shared)); !slices.empty(); place += slices.varint()) {
    first_places_[slices.varint()] = place;
  }
}

void Shelves::write(const Format& format, Sink& out) const {
  runner_.reduce(*cards_, {.name = "writing",
                           .make_reducer = maker<CardWriter>(first_places_, format),
                           .outputs = {&out}});
}

}  // namespace thresher
