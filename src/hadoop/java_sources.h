// The files of hadoop/src, which the build puts into the binary. They are compiled when a job
// starts, against the user's own Hadoop.
#pragma once

#include <span>
#include <string_view>

namespace thresher {

struct JavaSource {
  std::string_view name;  // "Driver.java"
  std::string_view text;
};

std::span<const JavaSource> java_sources();

}  // namespace thresher
