// A library of its own, so that only `vm codelets` needs Capstone.
#include "codegen/disassembler.hpp"

#include <capstone/capstone.h>

#include <cstdio>

size_t codelet_disassemble(const uint8_t* code, size_t size, char* text, size_t capacity) {
  static const csh engine = [] {
    csh opened = 0;
#ifdef __x86_64__
    cs_open(CS_ARCH_X86, CS_MODE_64, &opened);
#else
    cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &opened);
#endif
    return opened;
  }();
  cs_insn* instruction = nullptr;
  if (cs_disasm(engine, code, size, reinterpret_cast<uintptr_t>(code), 1, &instruction) == 0) return 0;
  std::snprintf(text, capacity, *instruction->op_str == 0 ? "%s" : "%-7s %s", instruction->mnemonic,
                instruction->op_str);
  const size_t length = instruction->size;
  cs_free(instruction, 1);
  return length;
}
