find_package(Boost REQUIRED)
find_package(EXPAT 2.4 REQUIRED)
find_package(tinyxml2 REQUIRED)

capsched_library(config
  adopted_properties.cpp borrowed_values.cpp charsets.cpp configuration.cpp dropped_properties.cpp entity_table.cpp java_values.cpp
  key_reader.cpp key_table.cpp keys.cpp layers.cpp plain_runs.cpp properties.cpp property_file.cpp references.cpp
  substitution.cpp typing_slips.cpp used_keys.cpp xml_document.cpp xml_encoding.cpp xml_errors.cpp
  redaction.cpp xml_redaction.cpp)
target_link_libraries(capsched_config PUBLIC capsched_core PRIVATE EXPAT::EXPAT tinyxml2::tinyxml2)
target_include_directories(capsched_config SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
# A host that reads no file must be able to link this without the XML parsers.
set_source_files_properties(
  adopted_properties.cpp borrowed_values.cpp charsets.cpp java_values.cpp key_reader.cpp key_table.cpp keys.cpp properties.cpp
  references.cpp substitution.cpp typing_slips.cpp used_keys.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
