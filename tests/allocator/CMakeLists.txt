capsched_test(allocator
  SOURCES bad_input_test.cpp contract_test.cpp gang_test.cpp health_test.cpp host.cpp random_world.cpp ranking_test.cpp
          sharing_test.cpp topology_model.cpp twin.cpp twin_test.cpp
          twin_holds.cpp twin_limits.cpp twin_obstruction.cpp twin_reports.cpp borrowing_test.cpp locality_test.cpp starvation_test.cpp
          admission_test.cpp prediction_test.cpp priority_test.cpp
          preemption_host.cpp preemption_judge.cpp preemption_property_test.cpp preemption_test.cpp
          preemption_within_test.cpp
  LIBRARIES capsched_allocator)
