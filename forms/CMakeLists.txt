capsched_library(forms ambari.cpp emr.cpp forms.cpp json_forms.cpp key_values.cpp other_files.cpp
  overlay.cpp redaction.cpp sections.cpp text_file.cpp)
target_link_libraries(capsched_forms PUBLIC capsched_config)
