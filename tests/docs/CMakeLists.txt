find_program(CAPSCHED_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

# Their searches take a sanitized program minutes. program.tune runs smaller ones.
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  set(left_out --without README.md --without meet-a-deadline.md)
endif()
add_test(NAME docs.pages COMMAND ${CAPSCHED_SYSTEM_PYTHON} -B -m tests.docs.check ${left_out})
add_test(NAME docs.checker COMMAND ${CAPSCHED_SYSTEM_PYTHON} -B -m unittest tests.docs.test_check)
set_tests_properties(docs.pages docs.checker PROPERTIES
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} ENVIRONMENT CAPSCHED=$<TARGET_FILE:capsched>)
