# Fails if one of FILES has a quoted #include outside the layers in VISIBLE and the public headers; else touches STAMP.

list(JOIN VISIBLE "|" layers)
foreach(file IN LISTS FILES)
    file(STRINGS "${file}" includes REGEX "^#include \"")
    list(FILTER includes EXCLUDE REGEX "^#include \"(${layers}|sheen)/")
    if(includes)
        message(FATAL_ERROR "${file} may use only ${layers}, but has ${includes}")
    endif()
endforeach()
file(TOUCH "${STAMP}")
