base_tests = files('base_test.cpp', 'control_group_test.cpp', 'elementary_test.cpp', 'memory_test.cpp',
  'record_file_test.cpp')
