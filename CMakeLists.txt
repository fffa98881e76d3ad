cmake_minimum_required(VERSION 3.25)
project(sheen VERSION 0.1.0 DESCRIPTION "An optimising shader compiler" LANGUAGES CXX)

option(SHEEN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SHEEN_COMPANIONS "Build the programs behind sheen run, verify and batch" ${PROJECT_IS_TOP_LEVEL})
option(SHEEN_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(SHEEN_FUZZ "Build the fuzzers, which need clang" OFF)
option(SHEEN_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(NOT PROJECT_IS_TOP_LEVEL)
    set(CMAKE_UNITY_BUILD ON)
endif()

find_package(fmt 9 REQUIRED)
if(SHEEN_COMPANIONS)
    find_package(nlohmann_json 3.11 REQUIRED)
    find_package(Threads REQUIRED)
    find_package(Vulkan 1.3 REQUIRED)
endif()

include(cmake/embed.cmake)
include(cmake/layers.cmake)
add_subdirectory(src)
include(cmake/products.cmake)
include(cmake/sheen_add_shaders.cmake)

if(SHEEN_INSTALL)
    include(cmake/install.cmake)
endif()

if(SHEEN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(SHEEN_FUZZ)
    add_subdirectory(fuzz)
endif()
