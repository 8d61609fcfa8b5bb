capsched_library(core resources.cpp)
target_link_libraries(capsched_core PUBLIC fmt::fmt)
