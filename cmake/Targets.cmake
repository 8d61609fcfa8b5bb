# Compiler settings and the one way to declare a folder's library.

include(GNUInstallDirs)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  # UBSan's checks of pointers would be a third of the build, and ASan finds most of those faults. The fuzzers keep them.
  set(CMAKE_CXX_FLAGS_SANITIZE "-O0 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined,float-cast-overflow \
-fno-sanitize=null,alignment,vptr,pointer-overflow -fno-sanitize-recover=all")
  # Relocating the tables of UBSan would be over a third of each start, and the tests start the program thousands of times.
  set(CMAKE_EXE_LINKER_FLAGS_SANITIZE "-no-pie")
  find_program(CAPSCHED_CCACHE ccache)
  if(CAPSCHED_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER AND NOT EMSCRIPTEN)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CAPSCHED_CCACHE})
  endif()
endif()

# Gives a target the project's language level and warnings, and includes from the project's root.
function(capsched_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(NOT EMSCRIPTEN)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  # Java never fuses a multiplication and an addition, so neither may we. g++ 12 reports overlaps
  # that cannot happen inside std::string's operator+, hence -Wno-restrict. In WebAssembly, an index has 32 bits.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-semantic-interposition -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    $<$<PLATFORM_ID:Emscripten>:-Wno-shorten-64-to-32 -Wno-shadow -Wno-unused-command-line-argument>
    $<$<BOOL:${CAPSCHED_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Gives a target the sources in the current folder and below. Each folder's compile as one unit, which is several times
# quicker than one by one: keep file-local names distinct within a folder.
function(capsched_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  target_sources(${target} PRIVATE ${sources})
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${target}/${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# Makes capsched_NAME of the current folder, on the libraries given. Headers under its include/ are the installed ones.
function(capsched_library name)
  add_library(capsched_${name} STATIC)
  capsched_sources(capsched_${name})
  capsched_configure(capsched_${name})
  target_link_libraries(capsched_${name} PUBLIC ${ARGN})
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/include")
    target_include_directories(capsched_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  endif()
endfunction()
