hipwright_test(nvidia nvidia)
