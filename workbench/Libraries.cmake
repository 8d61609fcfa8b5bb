# The libraries that the folders look for, as WebAssembly. scripts/workbench puts their sources in CAPSCHED_SOURCES, and
# those that are only headers in CAPSCHED_HEADERS.

enable_language(C)
add_compile_options(-fwasm-exceptions
  "$<$<COMPILE_LANGUAGE:CXX>:-fexperimental-library;-include;${CMAKE_CURRENT_LIST_DIR}/real_from_chars.hpp>")
# This clang cannot run fmt 9's check of format strings. The native build makes it.
add_compile_definitions(FMT_CONSTEVAL= SPDLOG_FMT_EXTERNAL)
set(CMAKE_CXX_STANDARD 20)
include_directories(SYSTEM ${CAPSCHED_HEADERS})

foreach(package fmt Boost RapidJSON EXPAT tinyxml2 ZLIB Threads)
  string(TOLOWER ${package} name)
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${name}-config.cmake)
  file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${name}-config-version.cmake
    CONTENT "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
endforeach()
add_library(Threads::Threads INTERFACE IMPORTED GLOBAL)

# Makes the library ALIAS of some files of a source package. Its headers are in HEADERS.
function(capsched_from_source alias package headers)
  file(GLOB folder LIST_DIRECTORIES true ${CAPSCHED_SOURCES}/${package}-*)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE sources)
  add_library(${package} STATIC ${sources})
  target_include_directories(${package} SYSTEM PUBLIC ${folder}/${headers})
  target_compile_options(${package} PRIVATE -w)
  add_library(${alias} ALIAS ${package})
endfunction()

capsched_from_source(fmt::fmt fmtlib include src/format.cc)
capsched_from_source(tinyxml2::tinyxml2 tinyxml2 . tinyxml2.cpp)
capsched_from_source(ZLIB::ZLIB zlib . adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c
  zutil.c)
capsched_from_source(EXPAT::EXPAT expat expat/lib expat/lib/xmlparse.c expat/lib/xmlrole.c expat/lib/xmltok.c)
file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/expat_config.h)
target_include_directories(expat PRIVATE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR})
target_compile_definitions(expat PRIVATE BYTEORDER=1234 XML_CONTEXT_BYTES=1024 XML_DEV_URANDOM XML_DTD XML_GE=1 XML_NS)
capsched_from_source(yaml::yaml libyaml include src/api.c src/parser.c src/reader.c src/scanner.c)
target_compile_definitions(libyaml PRIVATE
  YAML_VERSION_STRING="0.2" YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=0)

set(CAPSCHED_YAML yaml::yaml)
set(CAPSCHED_YAML_HEADERS ${CAPSCHED_HEADERS})
set(CAPSCHED_CURL_DIR ${CAPSCHED_HEADERS})
