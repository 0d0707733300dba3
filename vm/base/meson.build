base_sources = files(
  'fatal.cpp',
  'format.cpp',
  'low_memory.cpp',
  'memory.cpp',
  'modified_utf8.cpp',
  'options.cpp',
  'stderr_copy.cpp',
  'symbol.cpp',
)

base_sources += configure_file(
  input: 'build_facts.cpp.in',
  output: 'build_facts.cpp',
  configuration: {'version': meson.project_version(), 'jdk': jdk},
)
