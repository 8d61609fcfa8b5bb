find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

add_executable(capsched
  acl_output.cpp check_command.cpp command_line.cpp context.cpp derivation.cpp diff_command.cpp
  diff_json.cpp diff_text.cpp explain_command.cpp huge_pages.cpp json_output.cpp log.cpp main.cpp
  place_command.cpp queue_table.cpp show_command.cpp simulate_command.cpp simulate_compare.cpp
  simulate_json.cpp simulate_saturate.cpp simulate_text.cpp simulate_timeline.cpp small_blocks.cpp
  text_output.cpp verdict.cpp)
capsched_configure(capsched)
set_target_properties(capsched PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_definitions(capsched PRIVATE CAPSCHED_VERSION="${PROJECT_VERSION}")
target_link_libraries(capsched PRIVATE capsched_diff capsched_lint capsched_sim CLI11::CLI11 spdlog::spdlog_header_only)
# The option parser runs once, and fully optimising it is the slowest step of the build.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
