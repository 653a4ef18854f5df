thresher_library(thresher_base simdjson::simdjson ICU::uc ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA
                 PkgConfig::libzstd PkgConfig::libdeflate PkgConfig::snappy PkgConfig::gumbo)
