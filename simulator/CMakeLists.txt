find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

capsched_library(simulator capsched_plan)
target_link_libraries(capsched_simulator PRIVATE Threads::Threads ZLIB::ZLIB)
# The host is one unit with the figures that it keeps, so that what each container goes through can be inlined.
file(GLOB host_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} host/*.cpp waits/*.cpp statistics.cpp)
set_source_files_properties(${host_sources} PROPERTIES UNITY_GROUP host)
target_compile_options(capsched_simulator PRIVATE
  $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:--param=max-inline-insns-auto=80>)
