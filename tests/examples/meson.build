if get_option('product') or is_emulated
  test('examples', find_program('../support/skip-set'), args: ['examples', 'the manual describes the default build'])
  subdir_done()
endif

examples_tests = executable('examples_tests', 'examples_test.cpp', 'manual.cpp', 'manual_test.cpp', kwargs: command_test)
test('examples', examples_tests, depends: [sample_classes, cost_jar, vm_command], timeout: 900)
