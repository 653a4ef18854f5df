thresher_library(thresher_engine thresher_output thresher_text)

# Their loops over postings vectorise.
set_source_files_properties(kept_counts.cpp weighted_batch.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
