# Uses the library as an outside project would.

set(example ${PROJECT_SOURCE_DIR}/examples/embed)
set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch)
set(prefix ${scratch}/prefix)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(same_compiler
  -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")

# Holds the example to the project's warnings and linters.
add_library(embed_example OBJECT ${example}/embed.cpp)
capsched_configure(embed_example)
target_link_libraries(embed_example PRIVATE capsched::capsched)

add_test(NAME install.as_subproject
  COMMAND ${CMAKE_COMMAND} --fresh -S ${CMAKE_CURRENT_SOURCE_DIR}/parent -B ${CMAKE_CURRENT_BINARY_DIR}/parent
          -G ${CMAKE_GENERATOR} ${same_compiler} -DCAPSCHED_SOURCE=${PROJECT_SOURCE_DIR})

if(NOT CAPSCHED_INSTALL)
  return()
endif()

add_test(NAME install.clean COMMAND ${CMAKE_COMMAND} -E rm -rf ${scratch})
add_test(NAME install.install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
set_tests_properties(install.install PROPERTIES DEPENDS install.clean)
set_tests_properties(install.clean install.install PROPERTIES FIXTURES_SETUP installed)

add_test(NAME install.program COMMAND ${prefix}/${CMAKE_INSTALL_BINDIR}/capsched --help)
add_test(NAME install.headers
  COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DINCLUDE_DIR=${prefix}/${CMAKE_INSTALL_INCLUDEDIR}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/check_headers.cmake)
# Boost is hidden from the example, so it fails to configure if the package comes to need it.
add_test(NAME install.example
  COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${example} ${scratch}/embed --build-generator ${CMAKE_GENERATOR}
          --build-options ${same_compiler} -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON
          --test-command embed ${example}/conf)
set_tests_properties(install.example PROPERTIES
  PASS_REGULAR_EXPRESSION "UNKNOWN_KEY: .*\n32 AMs start: 256 GiB of a limit of 256 GiB\n.*finishes, and 1 AM starts")
set_tests_properties(install.program install.headers install.example PROPERTIES FIXTURES_REQUIRED installed)
