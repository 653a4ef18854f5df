# Adds the named folders of src/, and lists those added so far in THRESHER_LAYERS.
macro(thresher_add_layers)
  set(THRESHER_LAYERS)
  foreach(layer ${ARGN})
    list(APPEND THRESHER_LAYERS ${layer})
    add_subdirectory(src/${layer})
  endforeach()
endmacro()

# Builds the calling folder's sources as the library thresher_FOLDER. The arguments are what it links.
function(thresher_library)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(thresher_${folder} STATIC ${sources})
  target_include_directories(thresher_${folder} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(thresher_${folder} PUBLIC ${ARGN})
endfunction()
