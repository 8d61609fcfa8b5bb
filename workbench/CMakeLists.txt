# The program as WebAssembly: its own command line, without what needs a machine, and the commands of the page.

file(GLOB own CONFIGURE_DEPENDS *.cpp)
if(NOT EMSCRIPTEN)
  # Never built: clang-tidy takes its flags from it.
  add_library(workbench_sources OBJECT EXCLUDE_FROM_ALL ${own})
  capsched_configure(workbench_sources)
  target_link_libraries(workbench_sources PRIVATE capsched_render)
  return()
endif()

file(GLOB program CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cli/*.cpp)
list(FILTER program EXCLUDE REGEX "/(main|machine|output_file)[.]cpp$")
add_executable(engine ${program} ${own})
capsched_configure(engine)
set_target_properties(engine PROPERTIES SUFFIX .js RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(engine PRIVATE capsched_render)

# The page must stay small, so only the reading of files, where a recheck spends its time, is built for speed.
foreach(target engine capsched_allocator capsched_analysis capsched_commands capsched_plan capsched_policy capsched_render
    capsched_rest capsched_simulator capsched_tuning capsched_yaml)
  target_compile_options(${target} PRIVATE -Oz)
endforeach()
target_compile_options(capsched_engine PRIVATE -Os)

# Above -O1 the link would need a newer wasm-opt than conda-forge's emscripten comes with.
target_link_options(engine PRIVATE -O1 -g0 -sASSERTIONS=0 -Wl,--strip-all,--compress-relocations -Wno-version-check
  -fwasm-exceptions --no-entry -lworkerfs.js --js-library=${PROJECT_SOURCE_DIR}/web/engine_library.js
  -sENVIRONMENT=worker -sMODULARIZE -sDYNAMIC_EXECUTION=0 -sINCOMING_MODULE_JS_API=instantiateWasm
  -sEXPORTED_FUNCTIONS=_run_program -sEXPORTED_RUNTIME_METHODS=FS -sMALLOC=mimalloc
  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=64MB -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -sABORTING_MALLOC=0)
