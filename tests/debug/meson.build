debug_prompt_classes = custom_target('debug_prompt_classes',
  output: 'prompt_classes.stamp',
  depfile: 'prompt_classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'prompt_java', '@OUTDIR@', '@OUTPUT@', '-g'],
)
debug_tests = executable('debug_tests',
  'debugger_test.cpp',
  'places_test.cpp',
  'sources_test.cpp',
  'terminal_test.cpp',
  kwargs: command_test,
)
test('debug', debug_tests, depends: [debug_prompt_classes, trace_test_classes, vm_command, companions], timeout: 900)

debug_values_classes = custom_target('debug_values_classes',
  output: 'values_classes.stamp',
  depfile: 'values_classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'values_java', '@OUTDIR@', '@OUTPUT@', '-g'],
)
debug_values_tests = executable('debug_values_tests', 'values_test.cpp', kwargs: command_test)
test('debug_values', debug_values_tests, depends: [debug_values_classes, vm_command], timeout: 900)

debug_travel_classes = custom_target('debug_travel_classes',
  output: 'travel_classes.stamp',
  depfile: 'travel_classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'travel_java', '@OUTDIR@', '@OUTPUT@', '-g',
    files('../../examples/LostUpdate.java', '../../examples/Orders.java')],
)
debug_travel_tests = executable('debug_travel_tests',
  'causes_test.cpp',
  'conditions_test.cpp',
  'moves_property_test.cpp',
  'travel_test.cpp',
  kwargs: command_test,
)
if is_emulated
  test('debug_travel', skip_set, args: ['debug_travel', 'an emulator has no checkpoints, so these moves would take hours'])
else
  test('debug_travel', debug_travel_tests, depends: [debug_travel_classes, vm_command], timeout: 900)
endif
