base_tests = files('base_test.cpp', 'layering_test.cpp', 'memory_test.cpp', 'options_test.cpp')
