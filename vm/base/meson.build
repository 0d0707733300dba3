base_sources = files(
  'companion.cpp',
  'fatal.cpp',
  'format.cpp',
  'installed_jdks.cpp',
  'jdk_home.cpp',
  'low_memory.cpp',
  'memory.cpp',
  'memory_limit.cpp',
  'memory_reserve.cpp',
  'modified_utf8.cpp',
  'option_parser.cpp',
  'option_table.cpp',
  'options.cpp',
  'printable.cpp',
  'releases.cpp',
  'runtime_image.cpp',
  'stderr_copy.cpp',
  'symbol.cpp',
  'techniques.cpp',
  'trace_option_rows.cpp',
  'word_splitting.cpp',
)

base_sources += configure_file(
  input: 'build_facts.cpp.in',
  output: 'build_facts.cpp',
  configuration: {'version': meson.project_version(), 'jdk': jdk},
)
