cmake_minimum_required(VERSION 3.22)
project(thresher VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Mines text and orders by counting")

option(THRESHER_TESTS "Build the unit tests" OFF)
set(THRESHER_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")
option(THRESHER_FUZZ "Build the libFuzzer targets of the readers (Clang only)" OFF)
option(THRESHER_PYTHON "Build the Python module, for the interpreter in Python_EXECUTABLE" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

# A folder of src/ may include only from the folders before it.
thresher_add_layers(
  base formats text input output engine
  weights index keywords classify pairs
  search catalog live report hadoop server cli)

add_subdirectory(packaging)

if(THRESHER_PYTHON)
  add_subdirectory(python)
endif()

if(THRESHER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(THRESHER_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
