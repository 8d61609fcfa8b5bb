find_library(CAPSCHED_YAML yaml REQUIRED)
find_path(CAPSCHED_YAML_HEADERS yaml.h REQUIRED)

capsched_library(policy capsched_simulator)
target_link_libraries(capsched_policy PRIVATE ${CAPSCHED_YAML})
target_include_directories(capsched_policy SYSTEM PRIVATE ${CAPSCHED_YAML_HEADERS})
