find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS unit/*.cpp)
add_executable(sheen_unit_tests ${unit_tests})
target_link_libraries(sheen_unit_tests PRIVATE sheen_front_glsl sheen_back_spirv GTest::gtest_main GTest::gmock)
gtest_discover_tests(sheen_unit_tests DISCOVERY_MODE PRE_TEST)
