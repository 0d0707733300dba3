arch_sources = files(
  'foreign_stubs.cpp',
  'native_call.cpp',
  architecture / 'foreign_code.cpp',
  architecture / 'icache.cpp',
  architecture / 'machine_state.cpp',
  architecture / 'macro_assembler.cpp',
)
disassembler_sources = files('disassembler.cpp')
