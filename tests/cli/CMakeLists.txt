capsched_test(cli capsched_config)
target_compile_definitions(cli_tests PRIVATE CAPSCHED_PROGRAM="$<TARGET_FILE:capsched>")
add_dependencies(cli_tests capsched)
# cli/ is no library, and this part of it has tests of its own.
target_sources(cli_tests PRIVATE "${PROJECT_SOURCE_DIR}/cli/output_file.cpp")
