service_sources += files('heap_dumps.cpp')
