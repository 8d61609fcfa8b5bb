find_package(Boost REQUIRED)
find_package(ZLIB REQUIRED)

# The report's page, which web/ builds, becomes a string.
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/src/*)
list(FILTER web_sources EXCLUDE REGEX "/src/workbench/")
set(page ${CMAKE_CURRENT_BINARY_DIR}/report_page.cpp)
add_custom_command(OUTPUT ${page}
  COMMAND ${PROJECT_SOURCE_DIR}/web/run build.mjs report ${page}
  DEPENDS ${web_sources} ${PROJECT_SOURCE_DIR}/web/build.mjs ${PROJECT_SOURCE_DIR}/web/package-lock.json)

capsched_library(render capsched_commands)
target_sources(capsched_render PRIVATE ${page})
set_source_files_properties(${page} PROPERTIES COMPILE_OPTIONS -w)
target_link_libraries(capsched_render PRIVATE ZLIB::ZLIB)
target_include_directories(capsched_render SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
target_compile_definitions(capsched_render PUBLIC CAPSCHED_VERSION="${PROJECT_VERSION}")
