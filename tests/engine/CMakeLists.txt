capsched_test(engine
  SOURCES
    hadoop_math_test.cpp legacy_mode_test.cpp releases_test.cpp shares_test.cpp start_up_test.cpp
    vector_mode_test.cpp warnings_test.cpp
    refresh_test.cpp
  LIBRARIES capsched_engine)
