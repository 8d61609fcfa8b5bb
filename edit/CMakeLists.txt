find_package(EXPAT 2.4 REQUIRED)

capsched_library(edit
  carried_keys.cpp mutation.cpp output_file.cpp property_spans.cpp rebalance.cpp splices.cpp xml_edit.cpp
  xml_writer.cpp)
target_link_libraries(capsched_edit PUBLIC capsched_engine PRIVATE EXPAT::EXPAT)
