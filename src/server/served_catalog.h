#pragma once

#include <string>

#include "base/units.h"
#include "catalog/abridged_catalog.h"
#include "server/served_part.h"

namespace thresher {

class ServedCatalog final : public Edition {
 public:
  explicit ServedCatalog(const std::string& path) : catalog_(read_abridged_catalog(path)) {}

  std::string summary() const override {
    return fmt::format("{} of {}", format_count(catalog_.topics, "topic"),
                       format_count(catalog_.documents, "document"));
  }
  void describe(JsonWriter& json) const override {
    json.key("topics").integer(catalog_.topics).key("documents").integer(catalog_.documents);
  }

  void tree(ApiCall& call) const { call.out.append(catalog_.json); }

 private:
  AbridgedCatalog catalog_;
};

}  // namespace thresher
