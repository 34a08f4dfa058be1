hipwright_test(tool core)
add_dependencies(tool_test hipwright)
