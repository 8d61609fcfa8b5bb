# The manual's pages on diagnostics become string literals, so that the program can print them.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/diagnostics/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(literals "")
foreach(page IN LISTS pages)
  file(READ "${page}" text)
  string(APPEND literals "R\"page(${text})page\",\n")
endforeach()
file(CONFIGURE OUTPUT diagnostic_pages.inc CONTENT "@literals@" @ONLY)

find_package(EXPAT 2.4 REQUIRED)

capsched_library(analysis capsched_engine)
target_link_libraries(capsched_analysis PRIVATE EXPAT::EXPAT)
target_include_directories(capsched_analysis PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
