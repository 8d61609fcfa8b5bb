# Installs the program, and the package that gives find_package(capsched) its capsched::capsched.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/capsched)

set_target_properties(capsched_libraries PROPERTIES EXPORT_NAME capsched)
install(TARGETS capsched_libraries EXPORT capsched INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
foreach(folder IN LISTS library_folders)
  install(TARGETS capsched_${folder} EXPORT capsched)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}/include")
    install(DIRECTORY ${folder}/include/ TYPE INCLUDE)
  endif()
endforeach()
if(CAPSCHED_BUILD_PROGRAM)
  add_subdirectory(packaging)
endif()

install(EXPORT capsched NAMESPACE capsched:: FILE capsched-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(capsched-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/capsched-config.cmake ${PROJECT_BINARY_DIR}/capsched-config-version.cmake DESTINATION ${package_dir})
