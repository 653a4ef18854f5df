#include "index/manifest.h"

#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/archive.h"
#include "index/postings_format.h"
#include "text/analysis_version.h"

namespace thresher {
namespace {

constexpr std::string_view kSegmentPrefix = "thresher-";

std::string segment_name(uint64_t number) {
  return fmt::format("{}{}.segment", kSegmentPrefix, number);
}

bool is_consistent(const Manifest& manifest) {
  uint64_t documents = 0;
  for (const SegmentEntry& entry : manifest.segments) {
    documents += entry.file.documents;
    const std::vector<uint32_t>& deleted = entry.deleted;
    if (std::ranges::adjacent_find(deleted, std::greater_equal()) != deleted.end() ||
        (!deleted.empty() && deleted.back() >= entry.file.documents)) {
      return false;
    }
  }
  return documents <= kMostDocuments;
}

}  // namespace

bool SegmentEntry::is_deleted(uint32_t document) const {
  return std::ranges::binary_search(deleted, document);
}

std::string manifest_path(const std::string& folder) {
  return fmt::format("{}/{}", folder, kManifestName);
}

std::string segment_path(const std::string& folder, uint64_t number) {
  return folder + '/' + segment_name(number);
}

std::optional<uint64_t> segment_number(std::string_view name) {
  if (!name.starts_with(kSegmentPrefix)) return std::nullopt;
  uint64_t number = 0;
  std::from_chars(name.data() + kSegmentPrefix.size(), name.data() + name.size(), number);
  return name == segment_name(number) ? std::optional(number) : std::nullopt;
}

bool is_index(const std::string& path) {
  struct stat status{};
  return stat(manifest_path(path).c_str(), &status) == 0;
}

void refuse_index_files(const std::string& folder, std::initializer_list<std::string> outputs) {
  for (const std::string& output : outputs) {
    if (output.empty() || output == "-") continue;
    std::error_code missing;
    const std::filesystem::path path = std::filesystem::weakly_canonical(output, missing);
    const std::string name = path.filename();
    if ((name == kManifestName || segment_number(name)) &&
        std::filesystem::equivalent(folder_of(path), folder, missing)) {
      throw Error("{}: this is a file of the index; write the output elsewhere", output);
    }
  }
}

Manifest read_manifest(const std::string& folder) {
  if (!is_index(folder)) {
    if (errno == EACCES) throw_system_error("open", folder);
    File::open(folder);
    throw Error("{}: not a thresher index; make one with `thresher index INPUT -o DIR`", folder);
  }
  const std::string path = manifest_path(folder);
  const Bytes file = read_file(path);
  const auto damaged = [&path](std::string_view sign) {
    return DamagedData("{}: the index is damaged ({}); restore or rebuild it", path, sign);
  };
  if (file.empty()) throw damaged("cut short");
  const Frame frame = open_frame(view(file), kManifestFile, path, Verify::kChecksum);
  Manifest manifest{.checksum = frame.checksum};
  ByteReader reader(frame.contents);
  ArchiveReader{reader}(manifest.settings, manifest.segments);
  if (!reader.empty() || !is_consistent(manifest)) throw damaged("it contradicts itself");
  require_known_analysis(manifest.settings.analysis, folder);
  return manifest;
}

uint64_t manifest_checksum(const std::string& folder) {
  const File file = File::open(manifest_path(folder));
  uint64_t checksum = 0;
  if (const uint64_t size = file.size(); size >= sizeof checksum) {
    file.read_at(size - sizeof checksum, {reinterpret_cast<char*>(&checksum), sizeof checksum});
  }
  return checksum;
}

void write_manifest(const Manifest& manifest, Sink& out) {
  Bytes contents;
  ArchiveWriter{contents}(manifest.settings, manifest.segments);
  BytesSink file;
  FrameWriter frame(file, kManifestFile);
  frame.write(view(contents));
  frame.finish();
  out.write(file.contents());
}

}  // namespace thresher
