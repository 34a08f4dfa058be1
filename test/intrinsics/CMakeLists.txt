hipwright_test(intrinsics engine support executor nvidia generator)
