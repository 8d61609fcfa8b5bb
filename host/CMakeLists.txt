capsched_library(host
  capacity_plan.cpp capped_masters.cpp durations.cpp monitor_reader.cpp preemption_keys.cpp reasons.cpp remedies.cpp tables.cpp)
target_link_libraries(capsched_host PUBLIC capsched_allocator capsched_engine capsched_lint)
