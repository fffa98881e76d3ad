# Compiler settings for all of sheen's own code, and the function that declares one layer of it.

add_library(sheen_settings INTERFACE)
target_compile_features(sheen_settings INTERFACE cxx_std_20)
target_compile_options(sheen_settings INTERFACE
    -Wall -Wextra -Wshadow -Wimplicit-fallthrough
    -Wno-missing-field-initializers  # Designated initialisers leave fields at their defaults on purpose.
    -ffp-contract=off                # Folding must round after every operation, as the source asks.
    -fvisibility=hidden -ffunction-sections -fdata-sections -fno-plt
    $<$<CXX_COMPILER_ID:GNU>:-fno-align-jumps>  # Most code runs once, and padding is more of it to fetch.
    $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>  # Such symbols could not be made local to the library.
    $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=80>  # A folder as one unit meets the usual limit.
    "$<$<CONFIG:>:-O2;-DNDEBUG>"
    $<$<BOOL:${SHEEN_WARNINGS_AS_ERRORS}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    # g++ would clear a struct of a hundred bytes with `rep stos`, which is slow to start.
    target_compile_options(sheen_settings INTERFACE -mmemset-strategy=libcall:-1:noalign)
endif()
target_compile_definitions(sheen_settings INTERFACE SHEEN_VERSION="${PROJECT_VERSION}")
target_include_directories(sheen_settings INTERFACE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# With CMAKE_UNITY_BUILD, the files of each folder compile as one, which makes a first build several times quicker.
function(sheen_unify_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(file IN LISTS ARGN)
        cmake_path(GET file PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties("${file}" PROPERTIES UNITY_GROUP "${group}")
    endforeach()
endfunction()

# sheen_layer(FOLDER [SMALL] [PROGRAM NAME] [USES FOLDER...])
#
# Builds src/FOLDER as the library sheen_FOLDER, with `_` for `/`. With PROGRAM, its main.cpp becomes the program NAME
# at the top of the build folder. A release optimises a SMALL layer for size: it is one whose code runs once or seldom.
# The build fails if a file there includes a header of a layer that it does not use, directly or through another.
function(sheen_layer folder)
    cmake_parse_arguments(PARSE_ARGV 1 layer "SMALL" "PROGRAM" "USES")
    string(REPLACE "/" "_" target "sheen_${folder}")
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")

    set(visible "${folder}")
    set(libraries "")
    foreach(used IN LISTS layer_USES)
        string(REPLACE "/" "_" library "sheen_${used}")
        get_target_property(beneath ${library} SHEEN_VISIBLE_LAYERS)
        list(APPEND visible ${beneath})
        list(APPEND libraries ${library})
    endforeach()
    list(REMOVE_DUPLICATES visible)

    set(check "${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake")
    set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.includes")
    add_custom_command(
        OUTPUT "${stamp}"
        COMMAND "${CMAKE_COMMAND}" "-DFILES=${files}" "-DVISIBLE=${visible}" "-DSTAMP=${stamp}" -P "${check}"
        DEPENDS ${files} "${check}"
        COMMENT "Checking what src/${folder} includes"
        VERBATIM)

    set(main "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/main.cpp")
    list(REMOVE_ITEM files "${main}")
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${files} "${stamp}")
    set_target_properties(${target} PROPERTIES SHEEN_VISIBLE_LAYERS "${visible}")
    sheen_unify_by_folder(${target} ${files})
    target_link_libraries(${target} PUBLIC sheen_settings ${libraries})
    if(layer_SMALL AND CMAKE_BUILD_TYPE STREQUAL "Release")
        target_compile_options(${target} PRIVATE -Os)
    elseif("ir" IN_LIST visible AND NOT folder STREQUAL "ir")
        target_precompile_headers(${target} REUSE_FROM sheen_ir)
    endif()

    if(layer_PROGRAM)
        add_executable(${layer_PROGRAM} "${main}")
        set_target_properties(${layer_PROGRAM} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
        target_link_libraries(${layer_PROGRAM} PRIVATE ${target})
        target_link_options(${layer_PROGRAM} PRIVATE LINKER:--gc-sections)
    endif()
endfunction()
