capsched_test(cli SOURCES
  bad_input_test.cpp diff_test.cpp examples_test.cpp explain_test.cpp forms_test.cpp place_test.cpp set_test.cpp
  show_test.cpp simulate_test.cpp
  LIBRARIES capsched_core)
target_compile_definitions(cli_tests PRIVATE CAPSCHED_PROGRAM="$<TARGET_FILE:capsched>")
add_dependencies(cli_tests capsched)
