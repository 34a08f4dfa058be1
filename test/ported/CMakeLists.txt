hipwright_test(ported)
add_dependencies(ported_test hipwright)
