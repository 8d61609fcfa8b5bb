capsched_library(allocator
  allocator.cpp apps.cpp audit.cpp capped_queues.cpp decisions.cpp demand_index.cpp gang.cpp ledger.cpp
  node_index.cpp nodes.cpp queues.cpp rules.cpp search.cpp shares.cpp size_classes.cpp snapshot.cpp topology.cpp
  validate.cpp waiting.cpp borrowing.cpp holds.cpp preferences.cpp starvation.cpp admission.cpp domains.cpp
  gang_watch.cpp subgroups.cpp preemption.cpp preemption_between.cpp preemption_claims.cpp preemption_search.cpp
  preemption_trial.cpp preemption_waits.cpp preemption_within.cpp)
target_link_libraries(capsched_allocator PUBLIC capsched_core)
find_package(Boost REQUIRED)
target_include_directories(capsched_allocator SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
# One unit lets the compiler inline along the path of an allocation, and builds faster.
set_target_properties(capsched_allocator PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Inlining that deep makes g++ 12 imagine overlong copies in Boost's small_vector.
target_compile_options(capsched_allocator PRIVATE
  $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O3 --param=inline-unit-growth=200 --param=max-inline-insns-auto=80 -Wno-stringop-overread>)
