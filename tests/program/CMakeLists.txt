# Debian's Python, which has its Selenium.
find_program(CAPSCHED_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(module IN LISTS modules)
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${module})
  add_test(NAME program.${name} COMMAND ${CAPSCHED_SYSTEM_PYTHON} -B -m unittest tests.program.test_${name}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(program.${name} PROPERTIES ENVIRONMENT CAPSCHED=$<TARGET_FILE:capsched>)
endforeach()

# Whole days take a sanitized program minutes.
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  set_tests_properties(program.gang_outcomes PROPERTIES DISABLED TRUE)
endif()
