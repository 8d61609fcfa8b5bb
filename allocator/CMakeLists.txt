capsched_library(allocator capsched_core)
# Each model is one unit, so that calls from one folder to another can be inlined. Stock preemption keeps its own.
get_target_property(sources capsched_allocator SOURCES)
foreach(source IN LISTS sources)
  if(NOT source MATCHES "stock/")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP indexed)
  elseif(NOT source MATCHES "stock/preemption/")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP stock)
  endif()
endforeach()
find_package(Boost REQUIRED)
target_include_directories(capsched_allocator SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
# Inlining along the whole path of an allocation makes g++ 12 imagine overlong copies in Boost's small_vector.
target_compile_options(capsched_allocator PRIVATE
  $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:--param=inline-unit-growth=200 --param=max-inline-insns-auto=60 -Wno-stringop-overread>)
