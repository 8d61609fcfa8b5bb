find_package(Boost REQUIRED)
find_package(RapidJSON REQUIRED)

capsched_library(core
  files.cpp json_document.cpp json_reader.cpp json_writer.cpp read_log.cpp resource_types.cpp resources.cpp text.cpp
  units.cpp)
target_link_libraries(capsched_core PUBLIC fmt::fmt)
target_include_directories(capsched_core SYSTEM PRIVATE ${Boost_INCLUDE_DIRS} ${RAPIDJSON_INCLUDE_DIRS})
set_source_files_properties(json_document.cpp json_writer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
