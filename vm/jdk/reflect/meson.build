jdk_reflect_sources = files()
