# One test for each of our own packs in due.txt.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS due.txt)
file(STRINGS due.txt rows REGEX "^[^# ]+ +own ")
foreach(row IN LISTS rows)
  separate_arguments(options UNIX_COMMAND "${row}")
  list(POP_FRONT options pack source hadoop)
  # A sanitized program is slow to start, and a recorded case starts it up to six times.
  if(CMAKE_BUILD_TYPE STREQUAL "Sanitize" AND NOT pack STREQUAL "scenarios")
    if(hadoop STREQUAL "3.5.0")
      list(APPEND options --every 7)
    else()
      list(APPEND options --every 23)
    endif()
  endif()
  add_test(NAME conformance.${pack}.${hadoop}
    COMMAND Python3::Interpreter -B -m tests.conformance.conform ${PROJECT_BINARY_DIR}/capsched ${pack}
            --hadoop ${hadoop} --keep ${PROJECT_BINARY_DIR}/failed ${options}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

set(every 1)
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  set(every 7)
endif()
foreach(pack placement creation)
  add_test(NAME conformance.access_rules.${pack}
    COMMAND Python3::Interpreter -B -m tests.conformance.access_rules ${PROJECT_BINARY_DIR}/capsched ${pack}
            --every ${every}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
