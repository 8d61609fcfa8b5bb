add_library(loopback_only MODULE loopback_only.cpp)
capsched_configure(loopback_only)
target_link_libraries(loopback_only PRIVATE ${CMAKE_DL_LIBS})
target_link_options(loopback_only PRIVATE LINKER:--as-needed)
