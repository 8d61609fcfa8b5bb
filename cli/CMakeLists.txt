find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

add_executable(capsched
  check_command.cpp context.cpp derivation.cpp json_output.cpp huge_pages.cpp log.cpp main.cpp queue_table.cpp show_command.cpp
  simulate_command.cpp simulate_json.cpp simulate_text.cpp text_output.cpp)
capsched_configure(capsched)
set_target_properties(capsched PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_definitions(capsched PRIVATE CAPSCHED_VERSION="${PROJECT_VERSION}")
target_link_libraries(capsched PRIVATE capsched_sim CLI11::CLI11 spdlog::spdlog)
# The option parser runs once, and fully optimising it is the slowest step of the build.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
