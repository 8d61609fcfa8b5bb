capsched_library(sim
  agenda.cpp applications.cpp applications_admission.cpp applications_changes.cpp applications_outcome.cpp
  hosted_cluster.cpp key_treatments.cpp master_limits.cpp overdrafts.cpp parallel_limits.cpp preemption.cpp
  queue_monitors.cpp reload.cpp replay.cpp replay_records.cpp requests.cpp run_findings.cpp saturation.cpp
  simulation.cpp statistics.cpp submission.cpp unmodelled.cpp workload.cpp)
target_link_libraries(capsched_sim PUBLIC capsched_host)
