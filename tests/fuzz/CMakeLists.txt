if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
  # The workload's reader is taken alone, which spares building the simulator and the allocator.
  add_executable(fuzzer libfuzzer.cpp targets.cpp ${PROJECT_SOURCE_DIR}/simulator/replay.cpp
    ${PROJECT_SOURCE_DIR}/simulator/workload.cpp)
  capsched_configure(fuzzer)
  target_compile_definitions(fuzzer PRIVATE CAPSCHED_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_include_directories(fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/allocator/include)
  target_link_libraries(fuzzer PRIVATE capsched_analysis)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/core/json_document.cpp TARGET_DIRECTORY capsched_core
    PROPERTIES COMPILE_OPTIONS -fsanitize-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/ignorelist.txt)
else()
  capsched_test(fuzz capsched_simulator)
endif()
