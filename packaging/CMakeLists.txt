# What is installed, by component, and the Debian package of it.
#   command        The binary
#   documentation  Manual pages, guides, and completions for bash and fish
#   plain, debian  What has another name or place in a Debian package. Only that package has "debian"

install(TARGETS thresher COMPONENT command)

# The binary writes its own pages.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/man1)
install(CODE "set(thresher \"$<TARGET_FILE:thresher>\")
              set(pages \"${CMAKE_CURRENT_BINARY_DIR}/man1\")
              include(\"${CMAKE_CURRENT_SOURCE_DIR}/write_man_pages.cmake\")"
        COMPONENT documentation)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/man1 TYPE MAN COMPONENT documentation)

set(top ${PROJECT_SOURCE_DIR})
set(share ${CMAKE_INSTALL_DATADIR})
install(FILES ${top}/README.md ${top}/CHANGELOG.md ${top}/LICENSE ${top}/NOTICE.md
        TYPE DOC COMPONENT documentation)
install(DIRECTORY ${top}/docs ${top}/examples TYPE DOC COMPONENT documentation)
install(FILES completions/thresher.bash RENAME thresher
        DESTINATION ${share}/bash-completion/completions COMPONENT documentation)
install(FILES completions/thresher.fish
        DESTINATION ${share}/fish/vendor_completions.d COMPONENT documentation)

install(FILES completions/_thresher DESTINATION ${share}/zsh/site-functions COMPONENT plain)
install(FILES completions/_thresher DESTINATION ${share}/zsh/vendor-completions
        COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES ${top}/LICENSE RENAME copyright TYPE DOC COMPONENT debian EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_COMPONENTS_ALL command documentation debian)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_PACKAGE_CONTACT "The thresher authors")
set(CPACK_PACKAGE_DESCRIPTION
    "TF-IDF, an inverted index with ranked search, keywords and topics, a text
classifier, and items bought together, from files or live from Redis.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS redis-server)
include(CPack)
