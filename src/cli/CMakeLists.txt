# Commands register themselves, so their objects go into a program directly.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|quick_start)\\.cpp$")
add_library(thresher_commands OBJECT ${sources})
set(libraries ${THRESHER_LAYERS})
list(REMOVE_ITEM libraries cli)
list(TRANSFORM libraries PREPEND thresher_)
target_link_libraries(thresher_commands PUBLIC ${libraries} PRIVATE CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES
                            COMPILE_DEFINITIONS THRESHER_VERSION="${PROJECT_VERSION}")

add_executable(thresher main.cpp quick_start.cpp)
target_link_libraries(thresher PRIVATE thresher_commands)
set_target_properties(thresher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
