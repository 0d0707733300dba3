bytecode_tests = files(
  'flow_graph_test.cpp',
  'instruction_test.cpp',
  'stack_effect_test.cpp',
  'table_test.cpp',
)
