# Commands register themselves, so their objects go into the program directly.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(thresher ${sources})
set(libraries ${THRESHER_LAYERS})
list(REMOVE_ITEM libraries cli)
list(TRANSFORM libraries PREPEND thresher_)
target_link_libraries(thresher PRIVATE ${libraries} CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES
                            COMPILE_DEFINITIONS THRESHER_VERSION="${PROJECT_VERSION}")
set_target_properties(thresher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
