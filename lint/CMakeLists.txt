# The manual's pages on diagnostics become string literals, so that the program can print them.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/diagnostics/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(literals "")
foreach(page IN LISTS pages)
  file(READ "${page}" text)
  string(APPEND literals "R\"page(${text})page\",\n")
endforeach()
file(CONFIGURE OUTPUT diagnostic_pages.inc CONTENT "@literals@" @ONLY)

capsched_library(lint
  code_pages.cpp findings.cpp ignore_list.cpp key_checks.cpp key_names.cpp label_checks.cpp limit_checks.cpp lint.cpp
  queue_checks.cpp value_checks.cpp vector_checks.cpp)
target_link_libraries(capsched_lint PUBLIC capsched_engine)
target_include_directories(capsched_lint PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
