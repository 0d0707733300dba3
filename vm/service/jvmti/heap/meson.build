service_sources += files('functions.cpp')
