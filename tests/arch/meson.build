arch_tests = files('c_calls_test.cpp', 'icache_test.cpp', 'macro_assembler_test.cpp', 'whole_values_test.cpp')

# The set `machine_code` starts the VM, and looks at the code that it generates for this machine.
machine_code_needs = [
  vm_command,
  custom_target('arch_classes',
    output: 'classes.stamp',
    depfile: 'classes.stamp.d',
    command: [compile_java, meson.current_source_dir(), '@OUTDIR@', '@OUTPUT@', '-XDignore.symbol.file', '-nowarn'],
  ),
]
if architecture == 'aarch64'
  machine_code_sources = files('ordering_test.cpp')
else
  machine_code_sources = files('stepping_test.cpp')
  machine_code_needs += shared_module('stepper', 'stepper.cpp', include_directories: vm_includes,
    build_by_default: false)
endif
if is_emulated
  machine_code_sources += files('page_size_test.cpp')
endif
machine_code_tests = executable('machine_code_tests', machine_code_sources, kwargs: command_test)
test('machine_code', machine_code_tests, depends: machine_code_needs, timeout: 900)
