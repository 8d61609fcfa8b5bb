capsched_test(live SOURCES plugin_reasons_test.cpp LIBRARIES capsched_live)
