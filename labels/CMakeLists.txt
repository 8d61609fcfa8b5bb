capsched_library(labels application_replies.cpp cluster.cpp cluster_input.cpp json_fields.cpp rest_replies.cpp)
target_link_libraries(capsched_labels PUBLIC capsched_core)
