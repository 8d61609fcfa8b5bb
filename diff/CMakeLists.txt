capsched_library(diff
  access_changes.cpp changes.cpp figure_changes.cpp gates.cpp keys.cpp overlay.cpp rollout.cpp setting_changes.cpp)
target_link_libraries(capsched_diff PUBLIC capsched_engine)
set_target_properties(capsched_diff PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
