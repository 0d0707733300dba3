classfile_tests = files(
  '../../tools/verify/flat_hierarchy.cpp',
  'class_file_test.cpp',
  'damage_test.cpp',
  'message_test.cpp',
  'small_library.cpp',
  'source_map_test.cpp',
  'verifier_test.cpp',
)
