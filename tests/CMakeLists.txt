find_package(GTest REQUIRED)
include(GoogleTest)

# capsched_test(NAME SOURCES ... LIBRARIES ...) makes NAME_tests. Its files compile as one unit, since
# GoogleTest's headers cost more than the tests do: keep file-local names distinct.
function(capsched_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  capsched_configure(${name}_tests)
  target_compile_options(${name}_tests PRIVATE -O0)
  target_compile_definitions(${name}_tests PRIVATE CAPSCHED_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

foreach(folder core config labels engine placement allocator lint host sim live cli program conformance fuzz install
    plugin loopback)
  add_subdirectory(${folder})
endforeach()
