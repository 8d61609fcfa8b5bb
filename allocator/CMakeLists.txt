capsched_library(allocator capsched_core)
# One unit, so that calls from one folder to another can be inlined.
set_target_properties(capsched_allocator PROPERTIES UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
find_package(Boost REQUIRED)
target_include_directories(capsched_allocator SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
# Inlining along the whole path of an allocation makes g++ 12 imagine overlong copies in Boost's small_vector.
target_compile_options(capsched_allocator PRIVATE
  $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O3 --param=inline-unit-growth=200 --param=max-inline-insns-auto=160 -Wno-stringop-overread>)
