heap_sources = files(
  'births.cpp',
  'collection_log.cpp',
  'collector.cpp',
  'heap.cpp',
  'heap_verifier.cpp',
  'old_collector.cpp',
  'roots.cpp',
  'spaces.cpp',
  'young_collector.cpp',
)
