trace_test_classes = custom_target('trace_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'java', '@OUTDIR@', '@OUTPUT@', '-g'],
)

trace_tests = executable('trace_tests',
  'printer_test.cpp',
  include_directories: test_includes,
  link_with: [test_support, vm_layers['base']],
  dependencies: test_dependencies,
  link_args: vm_link_arguments,
  override_options: test_options,
  build_by_default: false,
)
test('trace', trace_tests, depends: [trace_test_classes, vm_command], timeout: 900)

# Holds the whole VM, and answers to its name when the JDK's libraries ask for it. gold names no executable.
own_closure_tests = executable('own_closure_tests', 'own_closure_test.cpp',
  include_directories: test_includes,
  link_with: test_support,
  link_whole: vm_objects,
  dependencies: test_dependencies,
  link_args: [vm_link_arguments, vm_exports, '-fuse-ld=bfd', '-Wl,-soname,libjvm.so'],
  export_dynamic: true,
  override_options: test_options,
  build_by_default: false,
)
test('own closure', own_closure_tests, depends: trace_test_classes)
