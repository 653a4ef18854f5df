# The extension module thresher._native. pip builds it through pyproject.toml. Any other build puts
# it beside links to the package's files, so that PYTHONPATH=build/release/python finds both.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
# pip installs nanobind in a new folder for each build.
unset(nanobind_DIR CACHE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(thresher_python NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(thresher_python PRIVATE thresher_commands)
target_compile_options(nanobind-static PRIVATE -Wno-shadow)
set_source_files_properties(native/module.cpp PROPERTIES
                            COMPILE_DEFINITIONS THRESHER_VERSION="${PROJECT_VERSION}")
# Their inner loops vectorise.
set_source_files_properties(native/column.cpp native/matrix.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
set_target_properties(thresher_python PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/thresher)

if(SKBUILD)
  install(TARGETS thresher_python DESTINATION thresher COMPONENT python)
  install(TARGETS thresher DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
else()
  file(GLOB package CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
       thresher/*)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/thresher)
  foreach(file ${package})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${CMAKE_CURRENT_BINARY_DIR}/${file} SYMBOLIC)
  endforeach()
endif()
