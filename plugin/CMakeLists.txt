# The native half of the plugin. Of the project's other folders it includes only the installed headers.
add_library(capsched_yarn_host STATIC
  native/application.cpp native/cluster.cpp native/codec.cpp native/engine.cpp native/gang.cpp
  native/gang_terms.cpp native/capped_ams.cpp native/queues.cpp native/settings.cpp)
capsched_configure(capsched_yarn_host)
set_target_properties(capsched_yarn_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(capsched_yarn_host PUBLIC capsched::capsched)

# Only the headers are needed, and FindJNI does not know where every JDK keeps them.
find_program(CAPSCHED_JAVAC javac HINTS ENV JAVA_HOME PATH_SUFFIXES bin)
if(CAPSCHED_JAVAC)
  file(REAL_PATH ${CAPSCHED_JAVAC} javac)
  cmake_path(GET javac PARENT_PATH jdk_programs)
  find_path(CAPSCHED_JNI_DIR jni.h HINTS ${jdk_programs}/../include)
endif()
if(NOT CAPSCHED_JNI_DIR)
  message(STATUS "No JDK was found, so there is no target capsched_yarn")
  return()
endif()

add_library(capsched_yarn MODULE native/crash_marker.cpp native/fmt_compiled.cpp native/jni.cpp)
capsched_configure(capsched_yarn)
target_include_directories(capsched_yarn SYSTEM PRIVATE ${CAPSCHED_JNI_DIR} ${CAPSCHED_JNI_DIR}/linux)
find_package(Threads REQUIRED)
target_link_libraries(capsched_yarn PRIVATE capsched_yarn_host Threads::Threads)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
set_target_properties(capsched_yarn PROPERTIES OUTPUT_NAME capsched-yarn LINK_DEPENDS ${exports})
target_link_options(capsched_yarn PRIVATE
  -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections,--version-script=${exports}
  $<$<CONFIG:Release>:LINKER:-z,defs>)
