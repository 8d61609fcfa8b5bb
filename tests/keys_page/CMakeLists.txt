add_executable(print_keys_page keys_page.cpp)
capsched_configure(print_keys_page)
target_link_libraries(print_keys_page PRIVATE capsched_config)
set(page "${PROJECT_SOURCE_DIR}/docs/keys.md")
add_custom_target(keys_page COMMAND print_keys_page > "${page}")
add_test(NAME KeysPage.IsCurrent
  COMMAND sh -c "\"$0\" | diff \"$1\" - || { echo 'build the target keys_page'; exit 1; }"
          $<TARGET_FILE:print_keys_page> "${page}")
