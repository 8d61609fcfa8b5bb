capsched_test(core SOURCES json_test.cpp resources_test.cpp text_test.cpp units_test.cpp LIBRARIES capsched_core)
