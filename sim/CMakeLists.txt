capsched_library(sim
  agenda.cpp applications.cpp applications_admission.cpp applications_changes.cpp applications_outcome.cpp
  hosted_cluster.cpp master_limits.cpp parallel_limits.cpp preemption.cpp queue_monitors.cpp reload.cpp replay.cpp
  replay_records.cpp requests.cpp run_findings.cpp simulation.cpp statistics.cpp submission.cpp workload.cpp)
target_link_libraries(capsched_sim PUBLIC capsched_host)
