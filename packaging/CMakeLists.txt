# What an admin installs, and the packages of it. scripts/package builds them so that they run on RHEL 8.

set(man_page ${CMAKE_CURRENT_BINARY_DIR}/capsched.1)
add_custom_command(OUTPUT ${man_page}
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:capsched> -DVERSION=${PROJECT_VERSION} -DPAGE=${man_page}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/man_page.cmake
  DEPENDS capsched man_page.cmake capsched.1.in)
add_custom_target(man_page ALL DEPENDS ${man_page})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS capsched)
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME capsched)
install(FILES ${PROJECT_BINARY_DIR}/capsched-yarn.jar ${PROJECT_BINARY_DIR}/capsched-workbench.html
  DESTINATION ${CMAKE_INSTALL_DATADIR}/capsched OPTIONAL)
install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
install(DIRECTORY ../docs ../conf-examples TYPE DOC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/licences TYPE DOC OPTIONAL)

if(SKBUILD)
  install(TARGETS capsched DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
  install(PROGRAMS capsched-pre-commit DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
endif()

set(CPACK_GENERATOR DEB RPM TGZ)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} capsched program /)
set(CPACK_PACKAGE_CONTACT "The capsched project")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_DESCRIPTION "Checks, explains, compares, edits and simulates capacity-scheduler.xml.")
set(CPACK_PACKAGE_FILE_NAME capsched-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libcurl4)
set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_RPM_PACKAGE_SUGGESTS libcurl)
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION
  /usr/share/man /usr/share/man/man1 /usr/share/bash-completion /usr/share/bash-completion/completions)
include(CPack)
