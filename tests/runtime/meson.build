runtime_tests = files('frames_test.cpp', 'monitors_test.cpp', 'small_runtime.cpp', 'threads_test.cpp',
  '../object/sample_classes.cpp')
