service_sources = []
foreach folder : ['heap', 'jvmti', 'attach']
  subdir(folder)
endforeach
