bytecode_sources = files(
  'bytecodes.cpp',
)
