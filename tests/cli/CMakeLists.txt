capsched_test(cli capsched_core)
target_compile_definitions(cli_tests PRIVATE CAPSCHED_PROGRAM="$<TARGET_FILE:capsched>")
add_dependencies(cli_tests capsched)
