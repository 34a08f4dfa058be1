hipwright_test(ptx ptx)
