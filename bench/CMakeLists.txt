# Built only when asked for by name.

find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(allocator_bench allocator_bench.cpp)
  capsched_configure(allocator_bench)
  target_link_libraries(allocator_bench PRIVATE capsched::capsched benchmark::benchmark_main)
endif()
