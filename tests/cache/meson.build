cache_tests = files('startup_test.cpp')

cache_classes = custom_target('cache_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'java', '@OUTDIR@', '@OUTPUT@'],
)
test_classes += cache_classes
