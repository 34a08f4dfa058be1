hipwright_test(formats core)
add_dependencies(formats_test hipwright)
