runtime_sources = files(
  'array_copy.cpp',
  'backtrace.cpp',
  'event.cpp',
  'exceptions.cpp',
  'frames.cpp',
  'java_calls.cpp',
  'monitors.cpp',
  'objects.cpp',
  'pending_references.cpp',
  'safepoint.cpp',
  'strings.cpp',
  'thread.cpp',
)
