explore_unit_tests = executable('explore_unit_tests',
  'race_detector_test.cpp',
  'reducer_test.cpp',
  'strategy_test.cpp',
  kwargs: unit_test_of['replay'],
)
test('explore units', explore_unit_tests, timeout: 300)

if is_emulated
  test('explore', skip_set, args: ['explore', 'the threads of the emulator cannot be copied'])
  subdir_done()
endif

explore_classes = custom_target('explore_classes',
  output: 'classes.stamp',
  depfile: 'classes.stamp.d',
  command: [compile_java, meson.current_source_dir() / 'java', '@OUTDIR@', '@OUTPUT@', '-nowarn'],
)
explore_needs = [explore_classes, vm_command]

explore_tests = executable('explore_tests',
  'command_test.cpp',
  'frozen_process_test.cpp',
  'programs_test.cpp',
  kwargs: command_test,
)
test('explore', explore_tests, depends: explore_needs, timeout: 900)
