// The one file of an index that changes, by being replaced whole: it lists the segments.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/sink.h"
#include "index/index_settings.h"
#include "index/segment_writer.h"

namespace thresher {

inline constexpr FileKind kManifestFile = {"THRINDEX", 1, "index"};
inline constexpr std::string_view kManifestName = "thresher.manifest";

struct SegmentEntry {
  uint64_t number = 0;  // In its file's name.
  SegmentFile file;
  std::vector<uint32_t> deleted;  // Ascending.
  uint64_t deleted_length = 0;

  uint32_t live_documents() const { return file.documents - static_cast<uint32_t>(deleted.size()); }
  bool is_deleted(uint32_t document) const;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.number, self.file, self.deleted, self.deleted_length);
  }
};

struct Manifest {
  IndexSettings settings;
  std::vector<SegmentEntry> segments;  // In the order of their documents.
  uint64_t checksum = 0;               // Of the file that it was read from.
};

std::string manifest_path(const std::string& folder);
std::string segment_path(const std::string& folder, uint64_t number);
// The number in a segment's file name; unset for any other name.
std::optional<uint64_t> segment_number(std::string_view name);

// Whether `path` is a folder with a manifest, sound or not.
bool is_index(const std::string& path);

// Throws Error if one of `outputs` would overwrite a file of the index in `folder`.
void refuse_index_files(const std::string& folder, std::initializer_list<std::string> outputs);

// Reads and verifies it. Throws Error if the folder has none.
Manifest read_manifest(const std::string& folder);
// The checksum that the folder's manifest has now, from one short read.
uint64_t manifest_checksum(const std::string& folder);
void write_manifest(const Manifest& manifest, Sink& out);

}  // namespace thresher
