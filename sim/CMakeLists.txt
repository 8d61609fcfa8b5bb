capsched_library(sim
  agenda.cpp applications.cpp applications_outcome.cpp durations.cpp hosted_cluster.cpp master_limits.cpp
  parallel_limits.cpp reasons.cpp requests.cpp run_findings.cpp simulation.cpp statistics.cpp submission.cpp
  workload.cpp)
target_link_libraries(capsched_sim PUBLIC capsched_allocator capsched_engine capsched_labels)
