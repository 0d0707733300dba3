generated_tests = files('generated_test.cpp', 'mutants_test.cpp', 'source_test.cpp')

generated_classes = custom_target('generated_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir(), '@OUTDIR@', '@OUTPUT@', '-XDstringConcat=inline', '-g',
    '-XDignore.symbol.file', '-cp', asm_jar],
)
test_classes += generated_classes
