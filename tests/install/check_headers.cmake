# Each header under INCLUDE_DIR must compile alone with COMPILER, and include only ours and the standard library's.

file(GLOB_RECURSE headers "${INCLUDE_DIR}/*")
if(NOT headers)
  message(FATAL_ERROR "No header is installed in ${INCLUDE_DIR}")
endif()

foreach(header IN LISTS headers)
  file(STRINGS ${header} foreign REGEX "^ *# *include")
  list(FILTER foreign EXCLUDE REGEX "include (<[a-z_]+>|[\"<]capsched/)")
  if(foreign)
    message(SEND_ERROR "${header} has a third-party or private header: ${foreign}")
  endif()
  execute_process(
    COMMAND ${COMPILER} -std=c++20 -fsyntax-only -Wall -Wextra -Werror -I${INCLUDE_DIR} -include ${header} -xc++ /dev/null
    RESULT_VARIABLE failed)
  if(failed)
    message(SEND_ERROR "${header} does not compile alone")
  endif()
endforeach()
