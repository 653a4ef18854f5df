thresher_library(thresher_pairs PkgConfig::hiredis)
