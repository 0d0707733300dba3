debug_sources += files(
  'backward_search.cpp',
  'breakpoints.cpp',
  'checkpoints.cpp',
  'engine.cpp',
  'mover.cpp',
  'origin_search.cpp',
  'past.cpp',
  'runner.cpp',
  'scout.cpp',
  'timeline.cpp',
  'zygote.cpp',
)
