foreach(name keys differences)
  add_executable(print_${name}_page ${name}_page.cpp)
  capsched_configure(print_${name}_page)
  target_link_libraries(print_${name}_page PRIVATE capsched_config)
  set(page "${PROJECT_SOURCE_DIR}/docs/${name}.md")
  add_custom_target(${name}_page COMMAND print_${name}_page > "${page}")
  add_test(NAME ${name}_page.is_current
    COMMAND sh -c "\"$0\" | diff \"$1\" - || { echo 'build the target ${name}_page'; exit 1; }"
            $<TARGET_FILE:print_${name}_page> "${page}")
endforeach()
