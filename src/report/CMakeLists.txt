set(libraries ${THRESHER_LAYERS})
list(REMOVE_ITEM libraries report)
list(TRANSFORM libraries PREPEND thresher_)
thresher_library(${libraries})

# Every file of web/ becomes an entry of web_files(). Editing one configures again.
file(GLOB web_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web_files})
set(entries)
foreach(path ${web_files})
  cmake_path(GET path FILENAME name)
  file(SHA256 ${path} digest)
  file(READ ${path} contents HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" digest ${digest})
  string(REGEX REPLACE "(..)" "\\\\x\\1" contents "${contents}")
  string(APPEND entries "{\"${name}\", \"${contents}\"sv, \"${digest}\"sv},\n")
endforeach()
file(CONFIGURE OUTPUT web_files.cpp CONTENT [[
#include "report/web_files.h"
using namespace std::string_view_literals;
std::span<const thresher::WebFile> thresher::web_files() {
  static constexpr WebFile kFiles[] = {@entries@};
  return kFiles;
}
]] @ONLY)
target_sources(thresher_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/web_files.cpp)
