# sheen_embed_texts(TARGET NAME PATTERN)
#
# Lets TARGET's sources `#include <NAME>` to get each file that matches PATTERN as a string literal and a comma.
function(sheen_embed_texts target name pattern)
    file(GLOB files CONFIGURE_DEPENDS "${pattern}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

    set(literals "")
    foreach(file IN LISTS files)
        file(READ "${file}" text)
        string(APPEND literals "R\"text(${text})text\",\n")
    endforeach()

    set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded")
    file(CONFIGURE OUTPUT "${folder}/${name}" CONTENT "@literals@" @ONLY)
    target_include_directories(${target} PRIVATE "${folder}")
endfunction()
