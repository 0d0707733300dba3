object_sources = files(
  'class_provider.cpp',
  'class_version.cpp',
  'dispatch_tables.cpp',
  'field_layout.cpp',
  'handle.cpp',
  'klass.cpp',
  'known.cpp',
  'loader_data.cpp',
  'method.cpp',
  'method_globs.cpp',
)
