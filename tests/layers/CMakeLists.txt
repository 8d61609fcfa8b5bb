find_program(CAPSCHED_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

add_test(NAME layers COMMAND ${CAPSCHED_SYSTEM_PYTHON} -B -m unittest tests.layers.test_layers
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
