#include "catalog/abridged_catalog.h"

#include <simdjson.h>

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/file.h"
#include "catalog/listing.h"
#include "formats/ascii.h"
#include "formats/faults.h"
#include "formats/json_string.h"
#include "output/json_writer.h"

namespace thresher {
namespace {

using simdjson::ondemand::object;
using simdjson::ondemand::value;

// Copies a tree, with no more than the members that it must have, and so checks its shape.
class TreeCopier {
 public:
  explicit TreeCopier(uint64_t documents_each) : documents_each_(documents_each) {}

  void copy_root(object root) {
    if (std::string_view(root["format"]) != kCatalogJsonFormat) throw Malformed("another format");
    const uint64_t version = root["version"];
    if (version > kCatalogJsonVersion) {
      throw Error("the catalogue has format {}, which needs a newer thresher", version);
    }
    json_.begin_object().key("format").text(kCatalogJsonFormat).key("version").integer(version);
    copy.documents = copy_topic(root, 0);
  }

  AbridgedCatalog copy;
  std::vector<uint64_t> listed;  // In the file, for each topic.

 private:
  // Into an object that is open. Returns its size.
  uint64_t copy_topic(object& topic, uint32_t depth) {
    if (depth > CatalogOptions::kMostDepth) throw Malformed("too many levels");
    json_.key("id").encoded(string_token(topic["id"]));
    const uint64_t size = topic["size"];
    json_.key("size").integer(size).key("labels").begin_array();
    for (const value label : topic["labels"].get_array()) json_.encoded(string_token(label));
    json_.end_array().key("documents").begin_array();
    uint64_t documents = 0;
    for (object document : topic["documents"].get_array()) {
      if (documents++ < documents_each_) copy_document(document);
    }
    listed.push_back(documents);
    json_.end_array().key("topics").begin_array();
    for (object subtopic : topic["topics"].get_array()) {
      ++copy.topics;
      json_.begin_object();
      copy_topic(subtopic, depth + 1);
    }
    json_.end_array().end_object();
    return size;
  }

  void copy_document(object& document) {
    json_.begin_object().key("id").encoded(string_token(document["id"]));
    json_.key("title").encoded(string_token(document["title"]));
    if (value url; document["url"].get(url) == simdjson::SUCCESS) {
      json_.key("url").encoded(string_token(url));
    }
    json_.end_object();
  }

  // As it is written, since an id that is not UTF-8 has escapes that only the page should undo.
  std::string_view string_token(value string) {
    const std::string_view token = trimmed(string.raw_json_token());
    if (!token.starts_with('"')) throw Malformed("a string is missing");
    checked_.clear();
    append_unescaped(token.substr(1, token.size() - 2), checked_);
    return token;
  }

  uint64_t documents_each_;
  JsonWriter json_{copy.json};
  Bytes checked_;
};

}  // namespace

uint64_t documents_for_page(std::span<const uint64_t> sizes) {
  constexpr uint64_t kInAll = 100'000;
  const auto fits = [sizes](uint64_t each) {
    uint64_t listed = 0;
    for (const uint64_t size : sizes) listed += std::min(size, each);
    return listed <= kInAll;
  };
  const auto choices = std::views::iota(uint64_t{1}, kInAll + 1);
  return static_cast<uint64_t>(std::ranges::partition_point(choices, fits) - choices.begin());
}

AbridgedCatalog read_abridged_catalog(const std::string& path) {
  Bytes file = read_file(path);
  const size_t size = file.size();
  file.resize(size + std::max<size_t>(simdjson::SIMDJSON_PADDING, 64), ' ');
  const auto refuse = [&path](const std::exception& fault) {
    return Error(
        "{}: this is not a whole catalogue ({}); make one with 'thresher catalog -o X.json'", path,
        fault.what());
  };
  try {
    simdjson::ondemand::parser parser;
    simdjson::ondemand::document document = parser.iterate(file.data(), size, file.size());
    TreeCopier counter(0);
    counter.copy_root(document.get_object());
    document.rewind();
    TreeCopier copier(documents_for_page(counter.listed));
    copier.copy_root(document.get_object());
    return std::move(copier.copy);
  } catch (const simdjson::simdjson_error& fault) {
    throw refuse(fault);
  } catch (const Malformed& fault) {
    throw refuse(fault);
  } catch (const Error& fault) {
    throw Error("{}: {}", path, fault.what());
  }
}

}  // namespace thresher
