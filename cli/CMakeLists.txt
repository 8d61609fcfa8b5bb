find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(capsched ${sources})
capsched_configure(capsched)
set_target_properties(capsched PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" UNITY_BUILD ON)
target_link_libraries(capsched PRIVATE capsched_render CLI11::CLI11 spdlog::spdlog_header_only)
# mimalloc makes a large check a fifth quicker. The sanitizers need their own allocator.
if(NOT CMAKE_BUILD_TYPE MATCHES "Sanitize|Fuzz")
  find_library(CAPSCHED_MIMALLOC mimalloc REQUIRED)
  target_link_libraries(capsched PRIVATE ${CAPSCHED_MIMALLOC})
endif()
# The option parser runs once, and fully optimising it is the slowest step of the build.
target_compile_options(capsched PRIVATE $<$<CONFIG:Release>:-O1>)
