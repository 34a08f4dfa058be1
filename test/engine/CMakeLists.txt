hipwright_test(engine engine)
