explore_sources = files(
  'exploration.cpp',
)
