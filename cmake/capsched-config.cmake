# The libraries are static, so whoever links them links what they use.

include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(EXPAT)
find_dependency(tinyxml2)

include("${CMAKE_CURRENT_LIST_DIR}/capsched-targets.cmake")
