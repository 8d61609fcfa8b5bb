# Debian's Python, which has its Selenium.
find_program(CAPSCHED_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

foreach(name outputs report urls)
  add_test(NAME program.${name} COMMAND ${CAPSCHED_SYSTEM_PYTHON} -B -m unittest tests.program.test_${name}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(program.${name} PROPERTIES ENVIRONMENT CAPSCHED=$<TARGET_FILE:capsched>)
endforeach()
