find_package(Boost REQUIRED)

capsched_library(engine capsched_config capsched_labels)
target_include_directories(capsched_engine SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
# g++ lets a class hold file-local types only in the main file of a unit.
set_source_files_properties(capacity/exact_shares.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
