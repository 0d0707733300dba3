debug_sources += files(
  'agent.cpp',
  'goal_tracker.cpp',
  'heap_writes.cpp',
  'keeper.cpp',
  'leads.cpp',
  'provenance.cpp',
  'pursuit.cpp',
  'run_clock.cpp',
  'shared_ids.cpp',
  'sight.cpp',
  'watcher.cpp',
  'wiring.cpp',
)
