# Only libcurl's headers are used here: the library itself is loaded when a URL is given.
find_path(CAPSCHED_CURL_DIR curl/curl.h REQUIRED)

capsched_library(live
  address.cpp corrections.cpp figures.cpp http.cpp live_queues.cpp live_tree.cpp manager.cpp
  plugin_reasons.cpp rebuild.cpp running_work.cpp switches.cpp unpublished.cpp why.cpp)
target_link_libraries(capsched_live PUBLIC capsched_host PRIVATE capsched_forms ${CMAKE_DL_LIBS})
target_include_directories(capsched_live SYSTEM PRIVATE ${CAPSCHED_CURL_DIR})
