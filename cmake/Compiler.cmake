set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Fused multiply-adds would make results depend on the processor.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    -ffp-contract=off -fno-math-errno)
add_link_options(LINKER:--as-needed)

if(THRESHER_SANITIZE)
  add_compile_options(-fsanitize=${THRESHER_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${THRESHER_SANITIZE})
  add_compile_definitions(THRESHER_SANITIZE _GLIBCXX_ASSERTIONS)
endif()

find_program(THRESHER_CCACHE ccache)
if(THRESHER_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${THRESHER_CCACHE})
endif()

# GCC 12 sees overlapping copies in std::string assignments where there are none.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
