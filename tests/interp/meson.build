interp_tests = files('execution_test.cpp', 'sample_method.cpp', 'template_table_test.cpp', 'translator_test.cpp',
  'type_flow_test.cpp')
