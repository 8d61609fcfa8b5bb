capsched_test(sim
  SOURCES example_test.cpp simulation_test.cpp statistics_test.cpp submission_test.cpp workload_test.cpp
    admission_test.cpp borrowing_test.cpp capability_test.cpp changes_test.cpp node_choice_test.cpp
    preemption_test.cpp remedies_test.cpp saturation_test.cpp unmodelled_test.cpp
  LIBRARIES capsched_sim)
