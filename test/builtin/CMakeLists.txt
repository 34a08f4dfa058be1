hipwright_test(builtin frontend)
