# The wheel of a program that scripts/package has built already, in the folder PORTABLE.
cmake_minimum_required(VERSION 3.25)
project(capsched_wheel LANGUAGES NONE)

add_custom_target(capsched COMMAND strip -o program ${PORTABLE}/capsched)
install(PROGRAMS ${PROJECT_BINARY_DIR}/program RENAME capsched DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
install(PROGRAMS ../capsched-pre-commit DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
install(DIRECTORY ${PORTABLE}/licences/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses COMPONENT wheel)
install(FILES ${PORTABLE}/capsched-workbench.html DESTINATION ${SKBUILD_DATA_DIR}/share/capsched COMPONENT wheel)
