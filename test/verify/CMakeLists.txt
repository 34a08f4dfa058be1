hipwright_test(verify verify)
add_dependencies(verify_test hipwright)
