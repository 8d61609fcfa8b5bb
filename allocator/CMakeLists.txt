capsched_library(allocator
  admission.cpp allocator.cpp apps.cpp audit.cpp borrowing.cpp decisions.cpp demand_index.cpp domains.cpp gang.cpp
  gang_watch.cpp heartbeats.cpp holds.cpp ledger.cpp node_index.cpp nodes.cpp obstruction.cpp preemption.cpp
  preemption_between.cpp preemption_claims.cpp preemption_search.cpp preemption_trial.cpp preemption_waits.cpp
  preemption_within.cpp preferences.cpp queues.cpp rack_watch.cpp reporting.cpp reservations.cpp rules.cpp search.cpp
  shares.cpp shunning.cpp size_classes.cpp snapshot.cpp starvation.cpp subgroups.cpp topology.cpp validate.cpp
  waiting.cpp)
target_link_libraries(capsched_allocator PUBLIC capsched_core)
find_package(Boost REQUIRED)
target_include_directories(capsched_allocator SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
# Inlining along the whole path of an allocation makes g++ 12 imagine overlong copies in Boost's small_vector.
target_compile_options(capsched_allocator PRIVATE
  $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O3 --param=inline-unit-growth=200 --param=max-inline-insns-auto=80 -Wno-stringop-overread>)
