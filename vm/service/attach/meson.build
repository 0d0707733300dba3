service_sources += files('attaching.cpp')
