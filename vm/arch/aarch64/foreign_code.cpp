#include "arch/foreign_code.hpp"

#include <asmjit/arm/a64assembler.h>

#include "base/memory/memory.hpp"

namespace vm {

// The library's AArch64Architecture.StorageType.
const StorageTypes storage_types{.integer = 0, .vector = 1, .stack = 2, .placeholder = 3};

namespace {

namespace a64 = asmjit::a64;

// How many registers of each file, from the first.
struct RegisterCounts {
  uint32_t integers;
  uint32_t vectors;
};

constexpr RegisterCounts argument_registers{9, 8};  // x8 says where a large result goes.
constexpr RegisterCounts result_registers{2, 4};

enum class Transfer { save, restore };

void transfer(a64::Assembler& a, Transfer direction, RegisterCounts counts, const a64::Gp& registers) {
  const auto place = [&](size_t file, uint32_t number) {
    return a64::ptr(registers, static_cast<int32_t>(file + number * sizeof(uint64_t)));
  };
  const bool saves = direction == Transfer::save;
  for (uint32_t i = 0; i < counts.integers; i++) {
    a.emit(saves ? a64::Inst::kIdStr : a64::Inst::kIdLdr, a64::x(i), place(offsetof(ForeignRegisters, integers), i));
  }
  for (uint32_t i = 0; i < counts.vectors; i++) {
    a.emit(saves ? a64::Inst::kIdStr_v : a64::Inst::kIdLdr_v, a64::d(i), place(offsetof(ForeignRegisters, vectors), i));
  }
}

// x29 points at the frame record, just below the caller's stack.
void open_foreign_frame(a64::Assembler& a, size_t size) {
  a.stp(a64::x29, a64::x30, a64::ptr_pre(a64::sp, -16));
  a.mov(a64::x29, a64::sp);
  a.sub(a64::sp, a64::sp, align_up(size, 16));
}

void close_foreign_frame(a64::Assembler& a) {
  a.mov(a64::sp, a64::x29);
  a.ldp(a64::x29, a64::x30, a64::ptr_post(a64::sp, 16));
  a.ret(a64::x30);
}

}  // namespace

void emit_downcall(CodeBuffer& buffer, std::span<const ForeignMove> moves) {
  a64::Assembler a(&buffer.holder());
  const a64::Mem results = a64::ptr(a64::x29, -foreign_word);
  const a64::Gp function = a64::x9;
  const a64::Gp words = a64::x10;
  const a64::Gp scratch = a64::x11;

  open_foreign_frame(a, stack_size_of(moves) + foreign_word);
  a.mov(function, a64::x0);
  a.mov(words, a64::x1);
  a.str(a64::x2, results);
  for (const ForeignMove& move : moves) {
    const a64::Mem source = a64::ptr(words, static_cast<int32_t>(move.word) * foreign_word);
    if (move.to.type == storage_types.integer) a.ldr(a64::x(move.to.index), source);
    if (move.to.type == storage_types.vector) a.ldr(a64::d(move.to.index), source);
    if (move.to.type != storage_types.stack) continue;
    a.ldr(scratch, source);
    a.str(scratch, a64::ptr(a64::sp, move.to.index));
  }
  a.blr(function);
  a.ldr(scratch, results);
  transfer(a, Transfer::save, result_registers, scratch);
  close_foreign_frame(a);
}

std::vector<void*> emit_upcalls(CodeBuffer& buffer, std::span<void* const> cells, UpcallHandler handler) {
  a64::Assembler a(&buffer.holder());
  const a64::Gp cell_register = a64::x9;
  const a64::Gp scratch = a64::x10;
  const asmjit::Label shared = a.newLabel();
  a.bind(shared);
  open_foreign_frame(a, sizeof(ForeignRegisters));
  transfer(a, Transfer::save, argument_registers, a64::sp);
  a.add(scratch, a64::x29, 2 * foreign_word);
  a.str(scratch, a64::ptr(a64::sp, offsetof(ForeignRegisters, stack_arguments)));
  a.mov(a64::x0, cell_register);
  a.mov(a64::x1, a64::sp);
  a.mov(scratch, reinterpret_cast<uintptr_t>(handler));
  a.blr(scratch);
  transfer(a, Transfer::restore, result_registers, a64::sp);
  close_foreign_frame(a);

  std::vector<void*> entries;
  for (void* cell : cells) {
    entries.push_back(buffer.here());
    a.mov(cell_register, reinterpret_cast<uintptr_t>(cell));
    a.b(shared);
  }
  return entries;
}

}  // namespace vm
