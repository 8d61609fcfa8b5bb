find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_test(NAME timed.situations COMMAND Python3::Interpreter -B -m unittest tests.timed.test_situations
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(timed.situations PROPERTIES ENVIRONMENT CAPSCHED=$<TARGET_FILE:capsched>)

# Compares the program with a recorded pack, with any further options.
function(capsched_timed_test name pack)
  add_test(NAME timed.${name}
    COMMAND Python3::Interpreter -B -m tests.timed.compare $<TARGET_FILE:capsched>
            ${CMAKE_CURRENT_SOURCE_DIR}/packs/${pack}.jsonl.gz ${ARGN}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

capsched_timed_test(from_logs changed --seed 0)
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  capsched_timed_test(same_heartbeats days --pooled --every 5 --seed 1)
else()
  capsched_timed_test(other_heartbeats days --pooled --seed 0)
  capsched_timed_test(same_heartbeats days --pooled --seed 1 --identical 70)
endif()
