find_package(Threads REQUIRED)

capsched_library(tuning capsched_policy)
target_link_libraries(capsched_tuning PRIVATE Threads::Threads)
