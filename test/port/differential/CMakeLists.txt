hipwright_test()
