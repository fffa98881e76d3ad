# Compiler settings for all of sheen's own code.

include(CheckCXXCompilerFlag)
include(CheckLinkerFlag)

add_library(sheen_settings INTERFACE)
target_compile_features(sheen_settings INTERFACE cxx_std_20)
target_compile_definitions(sheen_settings INTERFACE SHEEN_VERSION="${PROJECT_VERSION}")
target_include_directories(sheen_settings INTERFACE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${SHEEN_WARNINGS_AS_ERRORS})

# Adds each of these flags that the compiler takes.
function(sheen_try_compile_options)
    # clang takes some of g++'s flags only with a warning.
    if(NOT MSVC)
        set(CMAKE_REQUIRED_FLAGS -Werror)
    endif()
    foreach(flag IN LISTS ARGN)
        string(MAKE_C_IDENTIFIER "SHEEN_TAKES${flag}" is_taken)
        check_cxx_compiler_flag("${flag}" ${is_taken})
        if(${is_taken})
            target_compile_options(sheen_settings INTERFACE "${flag}")
        endif()
    endforeach()
endfunction()

# The same for the linker, and for one target.
function(sheen_try_link_options target)
    foreach(flag IN LISTS ARGN)
        string(MAKE_C_IDENTIFIER "SHEEN_LINKS${flag}" is_taken)
        check_linker_flag(CXX "${flag}" ${is_taken})
        if(${is_taken})
            target_link_options(${target} PRIVATE "${flag}")
        endif()
    endforeach()
endfunction()

# Folding must round after every operation, as the source asks, so nothing may be fused.
if(MSVC)
    target_compile_options(sheen_settings INTERFACE /fp:precise /utf-8 /permissive- /bigobj)
    sheen_try_compile_options(/Zc:preprocessor /constexpr:steps100000000)
else()
    target_compile_options(sheen_settings INTERFACE -ffp-contract=off "$<$<CONFIG:>:-O2;-DNDEBUG>"
        -Wall -Wextra -Wshadow -Wimplicit-fallthrough
        -Wno-missing-field-initializers)  # Designated initialisers leave fields at their defaults on purpose.
    sheen_try_compile_options(
        -fno-align-jumps  # Most code runs once, and padding is more of it to fetch.
        --param=inline-unit-growth=80  # A folder as one unit meets g++'s usual limit.
        -mstringop-strategy=libcall)  # g++ would copy or clear a few bytes with a `rep` instruction, which is slow to start.
endif()

if(WIN32)
    target_compile_definitions(sheen_settings INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
else()
    sheen_try_compile_options(-ffunction-sections -fdata-sections -fno-plt
        -fno-gnu-unique)  # Such symbols could not be made local to the library.
endif()

# What every program and shared library of sheen's is linked with.
function(sheen_finish_linking target)
    if(MINGW)
        # Then it needs none of the toolchain's DLLs.
        target_link_options(${target} PRIVATE -static)
    elseif(APPLE)
        sheen_try_link_options(${target} LINKER:-dead_strip)
    elseif(NOT MSVC)
        sheen_try_link_options(${target} LINKER:--gc-sections)
    endif()
endfunction()
