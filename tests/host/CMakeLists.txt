capsched_test(host SOURCES capacity_plan_test.cpp LIBRARIES capsched_host)
