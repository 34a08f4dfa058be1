hipwright_test(core core)
