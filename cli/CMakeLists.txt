find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

add_executable(capsched
  acl_output.cpp check_command.cpp ci_output.cpp command_line.cpp comparison.cpp context.cpp derivation.cpp
  diagnostic_text.cpp diff_command.cpp diff_json.cpp diff_text.cpp explain_command.cpp export_command.cpp
  huge_pages.cpp inputs.cpp json_output.cpp log.cpp main.cpp place_command.cpp playing.cpp queue_table.cpp
  report_command.cpp report_page.cpp set_command.cpp show_command.cpp simulate_command.cpp simulate_compare.cpp
  simulate_json.cpp simulate_saturate.cpp simulate_text.cpp simulate_timeline.cpp small_blocks.cpp source_lines.cpp
  text_output.cpp usage_curves.cpp verdict.cpp why_command.cpp)
capsched_configure(capsched)
set_target_properties(capsched PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
set_source_files_properties(small_blocks.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(capsched PRIVATE CAPSCHED_VERSION="${PROJECT_VERSION}")
target_link_libraries(capsched PRIVATE
  capsched_diff capsched_edit capsched_forms capsched_lint capsched_live capsched_report capsched_sim
  CLI11::CLI11 spdlog::spdlog_header_only)
# The option parser runs once, and fully optimising it is the slowest step of the build.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
