service_sources += files(
  'class_histogram.cpp', 'dump_file.cpp', 'gzip_blocks.cpp', 'heap_dump.cpp', 'heap_dumps.cpp', 'heap_roots.cpp',
  'heap_walk.cpp', 'hprof_stream.cpp', 'hprof_writer.cpp',
)
