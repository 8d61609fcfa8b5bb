capsched_test(config SOURCES dropped_test.cpp java_values_test.cpp plain_runs_test.cpp reading_test.cpp
  substitution_test.cpp xml_errors_test.cpp
  LIBRARIES capsched_config)
