find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(CLI11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_package(LibLZMA REQUIRED)

# Each of these becomes the target PkgConfig::NAME.
find_package(PkgConfig REQUIRED)
foreach(name libhwy libhwy-contrib libxxhash libdeflate libzstd liblz4 snappy gumbo hiredis)
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET GLOBAL ${name})
endforeach()

find_library(THRESHER_STEMMER stemmer REQUIRED)
