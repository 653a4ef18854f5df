find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# tests/FOLDER/*_test.cpp tests src/FOLDER, as the program FOLDER_test.
foreach(layer ${THRESHER_LAYERS})
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*_test.cpp)
  if(sources)
    add_executable(${layer}_test ${sources})
    target_include_directories(${layer}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${layer}_test PRIVATE thresher_${layer} GTest::gtest_main rapidcheck)
    # Test code gains nothing from the optimiser, which would double its build time.
    target_compile_options(${layer}_test PRIVATE -O0)
    add_test(NAME ${layer} COMMAND ${layer}_test)
    set_tests_properties(${layer} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1
                         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
endforeach()

# Never built: it gives the linter the flags of the fuzz targets' source.
add_library(fuzz_source OBJECT EXCLUDE_FROM_ALL fuzz/fuzz_reader.cpp)
target_compile_definitions(fuzz_source PRIVATE FUZZED_FORMAT="text")
target_include_directories(fuzz_source PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fuzz_source PRIVATE thresher_input)
