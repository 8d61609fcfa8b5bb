capsched_test(labels SOURCES cluster_test.cpp LIBRARIES capsched_labels)
