hipwright_test(project project)
