find_package(Boost REQUIRED)
find_package(EXPAT 2.4 REQUIRED)
find_package(tinyxml2 REQUIRED)

# The top folder is a unit of its own, so a host that reads no file links no XML parser.
capsched_library(config capsched_core)
target_link_libraries(capsched_config PRIVATE EXPAT::EXPAT tinyxml2::tinyxml2)
target_include_directories(capsched_config SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
# g++ lets a class hold file-local types only in the main file of a unit.
set_source_files_properties(properties.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
