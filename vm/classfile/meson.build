classfile_sources = files(
  'attribute_checks.cpp',
  'attributes.cpp',
  'bytecodes.cpp',
  'class_file.cpp',
  'class_file_parser.cpp',
  'constant_pool.cpp',
  'constant_pool_checks.cpp',
  'declaration_checks.cpp',
  'descriptor.cpp',
  'instruction_text.cpp',
)
