trace_sources = files('tracing.cpp')
