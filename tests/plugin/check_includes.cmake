# Fails if a file in FOLDER includes a header of the project that is neither installed nor the plugin's own.

file(GLOB sources ${FOLDER}/*pp)
if(NOT sources)
  message(FATAL_ERROR "There are no sources in ${FOLDER}")
endif()
foreach(source IN LISTS sources)
  file(STRINGS ${source} includes REGEX "^#include \"")
  list(FILTER includes EXCLUDE REGEX "\"(capsched|plugin/native)/")
  if(includes)
    message(FATAL_ERROR "${source} has ${includes}")
  endif()
endforeach()
