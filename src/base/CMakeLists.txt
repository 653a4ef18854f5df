thresher_library(fmt::fmt Threads::Threads PkgConfig::libxxhash PkgConfig::libhwy
                 PkgConfig::libhwy-contrib)
