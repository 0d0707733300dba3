debug_tests = executable('debug_tests', 'debugger_test.cpp', kwargs: command_test)
test('debug', debug_tests, depends: [trace_test_classes, vm_command, companions], timeout: 900)
