hipwright_test(mappings mappings generator)
