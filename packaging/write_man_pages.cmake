# Run at installation: has the binary ${thresher} write its manual pages into the folder ${pages}.

# Further arguments go to --man.
function(write_man_page name)
  execute_process(COMMAND "${thresher}" --man ${ARGN} COMMAND gzip -9n
                  OUTPUT_FILE "${pages}/${name}.1.gz" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Old pages may be of commands that are gone, or belong to root after `sudo cmake --install`.
file(GLOB old_pages "${pages}/*")
file(REMOVE ${old_pages} "${pages}/thresher.1.gz")

write_man_page(thresher)
execute_process(COMMAND "${thresher}" --complete OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n[^\t\n]+" commands "${listing}")
foreach(command ${commands})
  string(STRIP ${command} command)
  write_man_page(thresher-${command} ${command})
endforeach()
