find_program(CAPSCHED_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

add_test(NAME docs.pages COMMAND ${CAPSCHED_SYSTEM_PYTHON} -B -m tests.docs.check)
add_test(NAME docs.checker COMMAND ${CAPSCHED_SYSTEM_PYTHON} -B -m unittest tests.docs.test_check)
set_tests_properties(docs.pages docs.checker PROPERTIES
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} ENVIRONMENT CAPSCHED=$<TARGET_FILE:capsched>)
