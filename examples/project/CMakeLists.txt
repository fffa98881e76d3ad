# A project that uses sheen: an installed one, or with -DSHEEN_GIT=URL one that it fetches and builds.
cmake_minimum_required(VERSION 3.25)
project(sheen_example LANGUAGES C CXX)

if(SHEEN_GIT)
    include(FetchContent)
    FetchContent_Declare(sheen GIT_REPOSITORY "${SHEEN_GIT}" GIT_TAG main)
    FetchContent_MakeAvailable(sheen)
else()
    find_package(sheen REQUIRED)
endif()

sheen_add_shaders(shaders SOURCES shaders/flat.vert shaders/flat.frag OUTPUT_DIRECTORY spirv FLAGS -O)

add_executable(from_c compile.c)
target_link_libraries(from_c PRIVATE sheen::static)

add_executable(from_cpp compile.cpp)
target_compile_features(from_cpp PRIVATE cxx_std_17)
target_link_libraries(from_cpp PRIVATE sheen::shared)
