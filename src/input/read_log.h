#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "input/field_plan.h"

namespace thresher {

enum class PassedOver : uint8_t { kBinary, kHidden, kHadoop, kSpecial };

// How the input was read. What it reports does not depend on the order of the calls. Thread-safe.
class ReadLog {
 public:
  explicit ReadLog(const FieldPlan& plan) : plan_(plan), fields_(plan.slots().size()) {}

  void pass_over(PassedOver reason, std::string name);
  void add_file(InputFormat format, uint64_t count = 1);
  // Something worth knowing about a file of that format, such as "no header".
  void add_detail(InputFormat format, std::string detail);
  // The field of this name has filled that slot of the plan.
  void add_field(uint32_t slot, std::string name);
  // The fields of a record or table. Those of the earliest are kept for check_fields().
  void add_sample(size_t file, uint64_t number, std::string place, std::vector<std::string> fields);

  // Carries it to the log of the whole input. Merge those of the parts in their order.
  std::string bytes() const;
  void merge(std::string_view bytes);

  // Once all is read, throws Error if no record had a text, or a field that the user named.
  void check_fields() const;
  std::vector<std::string> describe() const;

 private:
  // The first few of a set of names, in byte order.
  using Few = std::set<std::string>;
  struct Files {
    uint64_t count = 0;
    Few notes;
  };
  struct Sample {
    std::pair<size_t, uint64_t> position = {SIZE_MAX, 0};
    std::string place;
    std::vector<std::string> fields;
  };

  std::string describe_fields() const;

  const FieldPlan& plan_;
  mutable std::mutex mutex_;
  std::map<InputFormat, Files> read_;
  std::map<PassedOver, Files> passed_over_;
  std::vector<Few> fields_;  // By slot.
  Sample sample_;
};

}  // namespace thresher
