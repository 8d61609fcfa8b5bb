capsched_test(placement SOURCES lint_test.cpp place_test.cpp start_up_test.cpp LIBRARIES capsched_engine)
