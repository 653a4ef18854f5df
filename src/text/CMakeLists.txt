thresher_library(thresher_base ICU::uc ${THRESHER_STEMMER})
