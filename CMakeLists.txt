cmake_minimum_required(VERSION 3.25)
if(SKBUILD)
  execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/wheel/prepare COMMAND_ERROR_IS_FATAL ANY)
endif()
project(capsched VERSION 0.1.0 DESCRIPTION "A Capacity Scheduler engine for YARN-style resource managers" LANGUAGES CXX)

include(CMakeDependentOption)
option(CAPSCHED_BUILD_PROGRAM "Build the capsched program" ${PROJECT_IS_TOP_LEVEL})
option(CAPSCHED_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(CAPSCHED_WARNINGS_AS_ERRORS "Fail on compiler warnings" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(CAPSCHED_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} CAPSCHED_BUILD_PROGRAM OFF)

include(cmake/Targets.cmake)

if(EMSCRIPTEN)
  include(workbench/Libraries.cmake)
endif()
find_package(fmt REQUIRED)

# Each folder depends only on those before it.
set(library_folders core config labels engine allocator analysis plan)
set(program_folders simulator yaml policy tuning rest commands render workbench)
if(NOT EMSCRIPTEN)
  list(APPEND program_folders cli plugin)
endif()

add_library(capsched_libraries INTERFACE)
add_library(capsched::capsched ALIAS capsched_libraries)
foreach(folder IN LISTS library_folders)
  add_subdirectory(${folder})
  target_link_libraries(capsched_libraries INTERFACE capsched_${folder})
endforeach()

if(CAPSCHED_BUILD_PROGRAM)
  foreach(folder IN LISTS program_folders)
    add_subdirectory(${folder})
  endforeach()
endif()

if(CAPSCHED_INSTALL)
  include(cmake/Install.cmake)
endif()

if(CAPSCHED_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
