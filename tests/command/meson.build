command_tests = files('bad_input_test.cpp', 'launch_test.cpp')

test_classes += custom_target('command_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir(), '@OUTDIR@', '@OUTPUT@', '-g'],
)
