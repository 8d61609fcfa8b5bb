capsched_library(host
  capacity_plan.cpp preemption_keys.cpp tables.cpp ../sim/durations.cpp ../sim/monitor_reader.cpp ../sim/reasons.cpp)
target_link_libraries(capsched_host PUBLIC capsched_allocator capsched_engine capsched_lint)
set_target_properties(capsched_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
