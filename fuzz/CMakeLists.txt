find_package(SPIRV-Tools REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sheen-fuzz ${sources})
set_target_properties(sheen-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(sheen-fuzz PRIVATE sheen_assembly sheen_dxcompiler sheen_run_script
    $<IF:$<TARGET_EXISTS:SPIRV-Tools>,SPIRV-Tools,SPIRV-Tools-static>)
target_link_options(sheen-fuzz PRIVATE -fsanitize=fuzzer)

# The harness's own branches and comparisons would only mislead the search.
target_compile_options(sheen-fuzz PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=fuzzer-no-link>)
