capsched_library(diff
  access_changes.cpp changes.cpp figure_changes.cpp gates.cpp keys.cpp overlay.cpp rollout.cpp setting_changes.cpp
  untold_changes.cpp)
target_link_libraries(capsched_diff PUBLIC capsched_engine)
