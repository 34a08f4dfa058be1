hipwright_test(rules engine report)
