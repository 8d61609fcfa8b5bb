capsched_test(plugin capsched_yarn_host)

# A sanitizer's runtime would be one more library.
if(TARGET capsched_yarn AND CMAKE_BUILD_TYPE STREQUAL "Release")
  add_test(NAME plugin.needs_only_glibc
    COMMAND ${CMAKE_COMMAND} -DREADELF=${CMAKE_READELF} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:capsched_yarn>
            -P ${CMAKE_CURRENT_SOURCE_DIR}/check_library.cmake)
endif()
add_test(NAME plugin.includes_only_installed_headers
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/plugin/native -P ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.cmake)
