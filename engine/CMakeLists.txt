find_package(Boost REQUIRED)

capsched_library(engine
  allocation_settings.cpp capability.cpp capacity_checks.cpp capacity_errors.cpp capacity_limits.cpp
  capacity_parser.cpp capacity_warnings.cpp exact_shares.cpp finding_weight.cpp hadoop_math.cpp installation.cpp
  java_hash_order.cpp label_settings.cpp legacy_resolver.cpp placement/access.cpp placement/acl.cpp
  placement/creation.cpp placement/json_rules.cpp placement/lint.cpp placement/lint_acls.cpp placement/lint_rules.cpp
  placement/lint_templates.cpp placement/mappings.cpp placement/old_mappings.cpp placement/place.cpp
  placement/placement_settings.cpp placement/rule_run.cpp placement/targets.cpp placement/templates.cpp
  queue_settings.cpp queue_tree.cpp refresh/hierarchy.cpp refresh/refresh.cpp refresh/reread.cpp refresh/stale.cpp
  release_differences.cpp resolution.cpp scheduler_checks.cpp scheduler_settings.cpp shares.cpp start_up.cpp
  vector_resolver.cpp)
target_link_libraries(capsched_engine PUBLIC capsched_config capsched_labels)
target_include_directories(capsched_engine SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
set_target_properties(capsched_engine PROPERTIES UNITY_BUILD_BATCH_SIZE 14)
