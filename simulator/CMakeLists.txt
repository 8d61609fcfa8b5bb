find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

capsched_library(simulator capsched_plan)
target_link_libraries(capsched_simulator PRIVATE Threads::Threads ZLIB::ZLIB)
