arch_tests = files('c_calls_test.cpp', 'icache_test.cpp', 'macro_assembler_test.cpp', 'whole_values_test.cpp')

test_classes += custom_target('arch_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir(), '@OUTDIR@', '@OUTPUT@', '-XDignore.symbol.file', '-nowarn'],
)
if architecture == 'aarch64'
  arch_tests += files('ordering_test.cpp')
else
  arch_tests += files('stepping_test.cpp')
  test_classes += shared_module('stepper', 'stepper.cpp', include_directories: vm_includes, build_by_default: false)
endif
if is_emulated
  arch_tests += files('page_size_test.cpp')
endif
