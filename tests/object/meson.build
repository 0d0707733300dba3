object_tests = files('klass_test.cpp', 'sample_classes.cpp')
