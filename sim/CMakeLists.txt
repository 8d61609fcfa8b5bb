capsched_library(sim
  agenda.cpp applications.cpp applications_outcome.cpp hosted_cluster.cpp master_limits.cpp parallel_limits.cpp
  requests.cpp run_findings.cpp simulation.cpp statistics.cpp submission.cpp workload.cpp applications_admission.cpp
  applications_changes.cpp reload.cpp replay.cpp queue_monitors.cpp preemption.cpp)
target_link_libraries(capsched_sim PUBLIC capsched_host)
set_target_properties(capsched_sim PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
