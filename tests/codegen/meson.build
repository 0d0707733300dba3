codegen_tests = files('code_buffer_test.cpp', architecture + '.cpp')
