// The files of web/, which the build puts into the binary.
#pragma once

#include <span>
#include <string_view>

namespace thresher {

struct WebFile {
  std::string_view name;  // "style.css"
  std::string_view contents;
  std::string_view sha256;  // Of the contents: 32 bytes.
};

// In byte order of their names.
std::span<const WebFile> web_files();
// Throws Error if there is no such file.
const WebFile& web_file(std::string_view name);

}  // namespace thresher
