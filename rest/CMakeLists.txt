# Only libcurl's headers are used here: the library itself is loaded when a URL is given.
find_path(CAPSCHED_CURL_DIR curl/curl.h REQUIRED)

find_package(tinyxml2 REQUIRED)

capsched_library(rest capsched_plan)
target_link_libraries(capsched_rest PRIVATE ${CMAKE_DL_LIBS} tinyxml2::tinyxml2)
target_include_directories(capsched_rest SYSTEM PRIVATE ${CAPSCHED_CURL_DIR})
