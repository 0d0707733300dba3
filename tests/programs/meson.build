programs_tests = files('programs_test.cpp', 'routines_test.cpp')

programs_classes = custom_target('programs_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir(), '@OUTDIR@', '@OUTPUT@', '-nowarn', '-cp', asm_jar,
    '--add-modules', 'jdk.incubator.foreign'],
)
test_classes += programs_classes
