# Writes the man page OUTPUT from sheen.1.in and what the program SHEEN says for --help, alone and after each of COMMANDS.

set(sections "")
foreach(command "" ${COMMANDS})
    execute_process(COMMAND "${SHEEN}" ${command} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE "\\" "\\e" help "${help}")
    string(FIND "${help}" "\nFlags" split)
    string(SUBSTRING "${help}" 0 ${split} introduction)
    string(SUBSTRING "${help}" ${split} -1 flags)

    # A flag's help follows two or more spaces, on its line or the next.
    string(REGEX REPLACE "^\nFlags[^\n]*" "" flags "${flags}")
    string(REGEX REPLACE "\n  (-([^ \n]| [^ \n])*)\n?  +" "\n.TP\n.B \\1\n\\\\&" flags "${flags}")
    string(TOUPPER "sheen ${command}" title)
    string(APPEND sections ".SH ${title}\n.nf\n${introduction}.fi${flags}")
endforeach()
string(REPLACE "-" "\\-" sections "${sections}")
string(STRIP "${sections}" sections)
configure_file("${CMAKE_CURRENT_LIST_DIR}/sheen.1.in" "${OUTPUT}" @ONLY)
file(TOUCH "${OUTPUT}")
