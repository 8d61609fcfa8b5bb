capsched_library(forms forms.cpp json_forms.cpp key_values.cpp other_files.cpp overlay.cpp text_file.cpp)
target_link_libraries(capsched_forms PUBLIC capsched_config)
set_target_properties(capsched_forms PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
