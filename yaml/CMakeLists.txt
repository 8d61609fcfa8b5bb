find_library(CAPSCHED_YAML yaml REQUIRED)
find_path(CAPSCHED_YAML_HEADERS yaml.h REQUIRED)

capsched_library(yaml capsched_config)
target_link_libraries(capsched_yaml PRIVATE ${CAPSCHED_YAML})
target_include_directories(capsched_yaml SYSTEM PRIVATE ${CAPSCHED_YAML_HEADERS})
