crypto_tests = files('crypto_test.cpp')

crypto_classes = custom_target('crypto_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'java', '@OUTDIR@', '@OUTPUT@'],
)
test_classes += crypto_classes
