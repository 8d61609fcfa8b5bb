cmake_minimum_required(VERSION 3.25)
project(capsched VERSION 0.1.0 DESCRIPTION "A Capacity Scheduler engine for YARN-style resource managers" LANGUAGES CXX)

option(CAPSCHED_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CAPSCHED_WARNINGS_AS_ERRORS "Fail on compiler warnings" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Targets.cmake)

find_package(fmt REQUIRED)

# Each folder depends only on those before it.
foreach(folder core config labels engine allocator sim cli)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()

if(CAPSCHED_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
