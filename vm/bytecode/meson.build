bytecode_sources = files(
  'bytecodes.cpp',
  'flow_graph.cpp',
  'handler_index.cpp',
  'instruction.cpp',
  'method_descriptor.cpp',
  'stack_effect.cpp',
  'subroutines.cpp',
)
