# Fails unless LIBRARY needs only glibc, and exports only JNI's entry points.

execute_process(COMMAND ${READELF} --dynamic ${LIBRARY} OUTPUT_VARIABLE dynamic COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\\(NEEDED\\)[^\n]*" needed "${dynamic}")
if(NOT needed MATCHES "libc\\.so")
  message(FATAL_ERROR "No list of needed libraries was found in:\n${dynamic}")
endif()
list(FILTER needed EXCLUDE REGEX "\\[(libc|libm|libdl|libpthread|ld-linux[^.]*)\\.so")

execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${symbols}")
list(FILTER exported EXCLUDE REGEX " Java_capsched_yarn_")

if(needed OR exported)
  message(FATAL_ERROR "Needed beyond glibc: ${needed}\nExported beyond JNI: ${exported}")
endif()
