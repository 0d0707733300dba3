debug_sources += files('channel.cpp')
