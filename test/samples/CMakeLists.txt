hipwright_test(samples)
add_dependencies(samples_test hipwright)
