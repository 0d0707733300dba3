trace_sources = files(
  'bytecode_printer.cpp',
  'json_layout.cpp',
  'names.cpp',
  'output_file.cpp',
  'session.cpp',
  'text_layout.cpp',
  'tracing.cpp',
)
