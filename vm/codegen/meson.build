codegen_sources = files(
  'abstract_icache.cpp',
  'code_buffer.cpp',
  'code_cache.cpp',
  'code_comments.cpp',
  'code_heap.cpp',
  'code_section.cpp',
  'disassembly.cpp',
  'double_mapping.cpp',
  'perf_map.cpp',
  'stub_code_mark.cpp',
)
