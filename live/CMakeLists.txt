# Only libcurl's headers are used here: the library itself is loaded when a URL is given.
find_package(CURL REQUIRED)

capsched_library(live
  address.cpp corrections.cpp figures.cpp http.cpp live_queues.cpp live_tree.cpp manager.cpp rebuild.cpp
  running_work.cpp why.cpp)
target_link_libraries(capsched_live PUBLIC capsched_host PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(capsched_live PRIVATE capsched_forms)
target_include_directories(capsched_live SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
set_target_properties(capsched_live PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
