find_library(CAPSCHED_YAML yaml REQUIRED)

capsched_library(policy capsched_simulator)
target_link_libraries(capsched_policy PRIVATE ${CAPSCHED_YAML})
