# The seeds of `text` are compressed and in other encodings, so it covers those layers.
foreach(format text lines jsonl json csv tsv avro seqfile html)
  add_executable(fuzz_${format} fuzz_reader.cpp)
  target_compile_definitions(fuzz_${format} PRIVATE FUZZED_FORMAT="${format}")
  target_include_directories(fuzz_${format} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${format} PRIVATE thresher_input)
  target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
endforeach()
