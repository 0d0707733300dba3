interp_tests = files('codelet_table_test.cpp', 'draft_test.cpp', 'execution_test.cpp', 'sample_method.cpp',
  'template_table_test.cpp', 'translator_test.cpp', 'tuning_test.cpp', 'type_flow_test.cpp')
