codegen_tests = files('code_buffer_test.cpp', 'icache_test.cpp', architecture + '.cpp')
