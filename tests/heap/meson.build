heap_tests = files('collector_test.cpp', '../object/sample_classes.cpp')
