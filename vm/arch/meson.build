arch_sources = files(
  'native_call.cpp',
  'x86_64/foreign_stubs.cpp',
  'x86_64/icache.cpp',
  'x86_64/machine_state.cpp',
  'x86_64/macro_assembler.cpp',
)
disassembler_sources = files('x86_64/disassembler.cpp')
