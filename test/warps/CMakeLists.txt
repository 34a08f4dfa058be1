hipwright_test(warps engine nvidia)
