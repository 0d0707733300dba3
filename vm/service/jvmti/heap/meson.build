service_sources += files(
  'field_indices.cpp', 'first_heap_callbacks.cpp', 'freed_tags.cpp', 'functions.cpp', 'heap_callbacks.cpp',
  'reference_walk.cpp', 'tag_table.cpp',
)
