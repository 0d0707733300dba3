debug_sources = files(
  'breakpoints.cpp',
  'commands.cpp',
  'console.cpp',
  'debugger.cpp',
  'replay.cpp',
  'views.cpp',
)
