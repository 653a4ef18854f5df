thresher_library(thresher_weights PkgConfig::liblz4)
# At -O2, GCC leaves the loops over a block of postings scalar.
set_source_files_properties(batch_postings.cpp packed_run.cpp placed_tokens.cpp
                            position_inverter.cpp postings_cursor.cpp postings_encoder.cpp
                            segment_builder.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
