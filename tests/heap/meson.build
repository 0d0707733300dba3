heap_tests = files(
  '../object/sample_classes.cpp',
  'collector_test.cpp',
  'parallel_collection_test.cpp',
  'shared_work_test.cpp',
  'sizing_policy_test.cpp',
  'soft_references_test.cpp',
)
