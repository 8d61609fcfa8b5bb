find_package(Boost REQUIRED)
find_package(RapidJSON REQUIRED)

capsched_library(core fmt::fmt)
target_include_directories(capsched_core SYSTEM PRIVATE ${Boost_INCLUDE_DIRS} ${RAPIDJSON_INCLUDE_DIRS})
set_source_files_properties(json_document.cpp json_writer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
