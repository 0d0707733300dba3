launch_tests = files('hotspot_flags_test.cpp', 'option_sources_test.cpp', 'options_test.cpp')
