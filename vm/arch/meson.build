arch_sources = files(
  'foreign_stubs.cpp',
  'icache.cpp',
  'macro_assembler.cpp',
  'native_call.cpp',
  architecture / 'foreign_code.cpp',
  architecture / 'icache.cpp',
  architecture / 'machine_state.cpp',
  architecture / 'macro_assembler.cpp',
)
back_end_sources = files('aarch64/back_end/no_back_end.cpp')
if architecture == 'x86_64'
  arch_sources += files('x86_64/java_arithmetic.cpp')
  back_end_sources = files(
    'x86_64/back_end/arithmetic.cpp',
    'x86_64/back_end/branches.cpp',
    'x86_64/back_end/calls.cpp',
    'x86_64/back_end/charges.cpp',
    'x86_64/back_end/emitter.cpp',
    'x86_64/back_end/objects.cpp',
    'x86_64/back_end/operand_forms.cpp',
    'x86_64/back_end/probes.cpp',
    'x86_64/back_end/shared_code.cpp',
    'x86_64/back_end/short_copies.cpp',
    'x86_64/back_end/vector_loops.cpp',
    'x86_64/back_end/x86_back_end.cpp',
  )
endif
if architecture == 'x86_64'
  crypto_sources += files(
    'x86_64/crypto/adler32.cpp',
    'x86_64/crypto/aes.cpp',
    'x86_64/crypto/base64_vectors.cpp',
    'x86_64/crypto/crc.cpp',
    'x86_64/crypto/ghash.cpp',
    'x86_64/crypto/limb_rows.cpp',
    'x86_64/crypto/poly1305_vectors.cpp',
    'x86_64/crypto/sha.cpp',
  )
else
  crypto_sources += files('aarch64/crypto/no_routines.cpp')
endif
disassembler_sources = files('disassembler.cpp')
