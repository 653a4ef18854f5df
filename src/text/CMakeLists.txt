thresher_library(thresher_base thresher_formats ICU::uc ${THRESHER_STEMMER})

# The Chinese tables are compiled from the system's jieba and OpenCC, and embedded.
find_path(THRESHER_JIEBA finalseg/prob_emit.py PATHS /usr/lib/python3/dist-packages/jieba REQUIRED)
find_file(THRESHER_OPENCC_CHARACTERS TSCharacters.ocd2 PATHS /usr/share/opencc REQUIRED)
find_program(THRESHER_OPENCC_DICT opencc_dict REQUIRED)

add_executable(compile_chinese compiler/compile_chinese.cpp compiler/word_rules.cpp trie.cpp)
target_link_libraries(compile_chinese PRIVATE thresher_base ICU::uc)

set(tables ${CMAKE_CURRENT_BINARY_DIR}/chinese_data.bin)
add_custom_command(
  OUTPUT ${tables}
  BYPRODUCTS characters.txt
  COMMAND ${THRESHER_OPENCC_DICT} -i ${THRESHER_OPENCC_CHARACTERS} -f ocd2 -o characters.txt -t text
  COMMAND compile_chinese ${THRESHER_JIEBA} characters.txt ${tables}
  DEPENDS compile_chinese ${THRESHER_JIEBA}/dict.txt ${THRESHER_OPENCC_CHARACTERS}
  VERBATIM)
set_source_files_properties(chinese_data.cpp PROPERTIES OBJECT_DEPENDS ${tables}
                            COMPILE_DEFINITIONS THRESHER_CHINESE_DATA="${tables}")
