debug_sources = files('start.cpp')
foreach folder : ['protocol', 'places', 'values', 'target', 'engine', 'prompt', 'dap']
  subdir(folder)
endforeach
