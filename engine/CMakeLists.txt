find_package(Boost REQUIRED)

capsched_library(engine capsched_config capsched_labels)
target_include_directories(capsched_engine SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
