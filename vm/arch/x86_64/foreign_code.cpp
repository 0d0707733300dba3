#include "arch/foreign_code.hpp"

#include <asmjit/x86/x86assembler.h>

#include "base/memory/memory.hpp"

namespace vm {

// The library's X86_64Architecture.StorageType.
const StorageTypes storage_types{.integer = 0, .vector = 1, .stack = 3, .placeholder = 4};

namespace {

namespace x86 = asmjit::x86;

constexpr int32_t c_stack_alignment = 16;

x86::Mem saved_place(const x86::Gp& registers, const x86::Reg& reg) {
  const size_t file = reg.isGp() ? offsetof(ForeignRegisters, integers) : offsetof(ForeignRegisters, vectors);
  return x86::qword_ptr(registers, static_cast<int32_t>(file + size_t{reg.id()} * foreign_word));
}

// rbp holds the caller's stack pointer, so nothing else has to undo `size`.
void open_foreign_frame(x86::Assembler& a, size_t size) {
  a.push(x86::rbp);
  a.mov(x86::rbp, x86::rsp);
  a.sub(x86::rsp, align_up(size, c_stack_alignment));
}

}  // namespace

void emit_downcall(CodeBuffer& buffer, std::span<const ForeignMove> moves) {
  x86::Assembler a(&buffer.holder());
  const x86::Mem results = x86::qword_ptr(x86::rbp, -foreign_word);
  const x86::Gp function = x86::r11;
  const x86::Gp words = x86::r10;
  const auto source = [&](const ForeignMove& move) {
    return x86::qword_ptr(words, static_cast<int32_t>(move.word) * foreign_word);
  };

  open_foreign_frame(a, stack_size_of(moves) + foreign_word);
  a.mov(function, x86::rdi);
  a.mov(words, x86::rsi);
  a.mov(results, x86::rdx);
  // The stack comes first, because a variadic call has an argument in rax.
  for (const ForeignMove& move : moves) {
    if (move.to.type != storage_types.stack) continue;
    a.mov(x86::rax, source(move));
    a.mov(x86::qword_ptr(x86::rsp, move.to.index), x86::rax);
  }
  for (const ForeignMove& move : moves) {
    if (move.to.type == storage_types.integer) a.mov(x86::gpq(move.to.index), source(move));
    if (move.to.type == storage_types.vector) a.movq(x86::xmm(move.to.index), source(move));
  }
  a.call(function);
  a.mov(x86::rcx, results);
  for (const x86::Gp& reg : {x86::rax, x86::rdx}) a.mov(saved_place(x86::rcx, reg), reg);
  for (const x86::Xmm& reg : {x86::xmm0, x86::xmm1}) a.movq(saved_place(x86::rcx, reg), reg);
  a.leave();
  a.ret();
}

// The cell is in r10, which holds no argument.
std::vector<void*> emit_upcalls(CodeBuffer& buffer, std::span<void* const> cells, UpcallHandler handler) {
  x86::Assembler a(&buffer.holder());
  const asmjit::Label shared = a.newLabel();
  a.bind(shared);
  open_foreign_frame(a, sizeof(ForeignRegisters));
  for (const x86::Gp& reg : {x86::rdi, x86::rsi, x86::rdx, x86::rcx, x86::r8, x86::r9}) {
    a.mov(saved_place(x86::rsp, reg), reg);
  }
  for (uint32_t id = 0; id < ForeignRegisters().vectors.size(); id++) {
    a.movq(saved_place(x86::rsp, x86::xmm(id)), x86::xmm(id));
  }
  // A function that returns a structure through a hidden pointer returns that pointer too; the library leaves this out.
  a.mov(saved_place(x86::rsp, x86::rax), x86::rdi);
  a.lea(x86::rax, x86::ptr(x86::rbp, 2 * foreign_word));
  a.mov(x86::qword_ptr(x86::rsp, offsetof(ForeignRegisters, stack_arguments)), x86::rax);
  a.mov(x86::rdi, x86::r10);
  a.mov(x86::rsi, x86::rsp);
  a.mov(x86::rax, reinterpret_cast<uintptr_t>(handler));
  a.call(x86::rax);
  for (const x86::Gp& reg : {x86::rax, x86::rdx}) a.mov(reg, saved_place(x86::rsp, reg));
  for (const x86::Xmm& reg : {x86::xmm0, x86::xmm1}) a.movq(reg, saved_place(x86::rsp, reg));
  a.leave();
  a.ret();

  std::vector<void*> entries;
  for (void* cell : cells) {
    entries.push_back(buffer.here());
    a.mov(x86::r10, reinterpret_cast<uintptr_t>(cell));
    a.jmp(shared);
  }
  return entries;
}

}  // namespace vm
