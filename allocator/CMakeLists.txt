capsched_library(allocator
  allocator.cpp apps.cpp audit.cpp capped_queues.cpp decisions.cpp demand_index.cpp gang.cpp ledger.cpp
  node_index.cpp nodes.cpp queues.cpp rules.cpp search.cpp shares.cpp size_classes.cpp snapshot.cpp
  topology.cpp validate.cpp waiting.cpp)
target_link_libraries(capsched_allocator PUBLIC capsched_core)
find_package(Boost REQUIRED)
target_include_directories(capsched_allocator SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
# One unit lets the compiler inline along the path of an allocation, and builds faster.
set_target_properties(capsched_allocator PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
