thresher_library(thresher_engine thresher_output PkgConfig::libzstd)

# The sources of hadoop/src become java_sources(). Editing one configures again.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/hadoop/src/thresher/*.java)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(entries)
foreach(path ${sources})
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND entries "{\"${name}\", R\"java(${text})java\"},\n")
endforeach()
file(CONFIGURE OUTPUT java_sources.cpp CONTENT [[
#include "hadoop/java_sources.h"
std::span<const thresher::JavaSource> thresher::java_sources() {
  static constexpr JavaSource kSources[] = {@entries@};
  return kSources;
}
]] @ONLY)
target_sources(thresher_hadoop PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/java_sources.cpp)
