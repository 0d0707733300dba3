heap_sources = files(
  'collection_log.cpp',
  'collector.cpp',
  'global_roots.cpp',
  'heap.cpp',
  'heap_verifier.cpp',
  'old_collector.cpp',
  'spaces.cpp',
  'young_collector.cpp',
)
