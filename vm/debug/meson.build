debug_sources = files(
  'breakpoints.cpp',
  'commands.cpp',
  'console.cpp',
  'debugger.cpp',
  'input_replay.cpp',
  'replay.cpp',
  'views.cpp',
)
