# A project that takes capsched in as source. It must get the libraries and nothing else.

cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)

foreach(package GTest benchmark CLI11 Python3)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()

include(FetchContent)
if(CAPSCHED_GIT_URL)
  FetchContent_Declare(capsched GIT_REPOSITORY ${CAPSCHED_GIT_URL} GIT_TAG ${CAPSCHED_GIT_TAG})
else()
  FetchContent_Declare(capsched SOURCE_DIR ${CAPSCHED_SOURCE})
endif()
FetchContent_MakeAvailable(capsched)

add_executable(embed ${capsched_SOURCE_DIR}/examples/embed/embed.cpp)
target_link_libraries(embed PRIVATE capsched::capsched)

get_directory_property(extras DIRECTORY ${capsched_SOURCE_DIR} SUBDIRECTORIES)
list(FILTER extras INCLUDE REGEX "/(tests|bench|sim|cli)$")
if(extras)
  message(FATAL_ERROR "A parent project would also build ${extras}")
endif()
