repeating_classes = custom_target('repeating_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'java', '@OUTDIR@', '@OUTPUT@'],
)
test_classes += [repeating_classes, shared_module('waiting_natives', 'waiting_natives.cpp', dependencies: dependency('threads'))]

repeating_tests = files(
  'blocking_test.cpp',
  'deadlocks_test.cpp',
  'step_time_test.cpp',
  'turns_test.cpp',
)
