arch_sources = files(
  'foreign_stubs.cpp',
  'native_call.cpp',
  architecture / 'foreign_code.cpp',
  architecture / 'icache.cpp',
  architecture / 'machine_state.cpp',
  architecture / 'macro_assembler.cpp',
)
back_end_sources = files('no_back_end.cpp')
if architecture == 'x86_64'
  arch_sources += files('x86_64/java_arithmetic.cpp')
  back_end_sources = files(
    'x86_64/compiler/arithmetic.cpp',
    'x86_64/compiler/branches.cpp',
    'x86_64/compiler/calls.cpp',
    'x86_64/compiler/emitter.cpp',
    'x86_64/compiler/objects.cpp',
    'x86_64/compiler/operand_forms.cpp',
    'x86_64/compiler/shared_code.cpp',
  )
endif
disassembler_sources = files('disassembler.cpp')
