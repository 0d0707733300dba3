loader_tests = files('loader_test.cpp')
