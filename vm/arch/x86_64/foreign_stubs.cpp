#include "arch/foreign_stubs.hpp"

#include <asmjit/x86/x86assembler.h>

#include <algorithm>

#include "base/low_memory.hpp"
#include "codegen/code_buffer.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {
namespace {

namespace x86 = asmjit::x86;

// The library's X86_64Architecture.StorageType. It numbers registers as the encoding does.
constexpr int8_t integer_storage = 0;
constexpr int8_t vector_storage = 1;
constexpr int8_t stack_storage = 3;
constexpr int8_t placeholder_storage = 4;

constexpr int32_t foreign_word = sizeof(uint64_t);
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

void emit_downcall(x86::Assembler& a, std::span<const ForeignMove> moves) {
  int32_t stack_size = 0;
  for (const ForeignMove& move : moves) {
    if (move.to.type == stack_storage) stack_size = std::max(stack_size, move.to.index + foreign_word);
  }
  const x86::Mem results = x86::qword_ptr(x86::rbp, -foreign_word);
  const x86::Gp function = x86::r11;
  const x86::Gp words = x86::r10;
  const auto source = [&](const ForeignMove& move) {
    return x86::qword_ptr(words, static_cast<int32_t>(move.word) * foreign_word);
  };

  open_foreign_frame(a, stack_size + foreign_word);
  a.mov(function, x86::rdi);
  a.mov(words, x86::rsi);
  a.mov(results, x86::rdx);
  // The stack comes first, because a variadic call has an argument in rax.
  for (const ForeignMove& move : moves) {
    if (move.to.type != stack_storage) continue;
    a.mov(x86::rax, source(move));
    a.mov(x86::qword_ptr(x86::rsp, move.to.index), x86::rax);
  }
  for (const ForeignMove& move : moves) {
    if (move.to.type == integer_storage) a.mov(x86::gpq(move.to.index), source(move));
    if (move.to.type == vector_storage) a.movq(x86::xmm(move.to.index), source(move));
  }
  a.call(function);
  a.mov(x86::rcx, results);
  for (const x86::Gp& reg : {x86::rax, x86::rdx}) a.mov(saved_place(x86::rcx, reg), reg);
  for (const x86::Xmm& reg : {x86::xmm0, x86::xmm1}) a.movq(saved_place(x86::rcx, reg), reg);
  a.leave();
  a.ret();
}

// The cell is in r10, which holds no argument.
void emit_upcall(x86::Assembler& a, UpcallHandler handler) {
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
}

// No piece is more than two instructions, and the rest of a stub is short.
std::span<uint8_t> pages_for_stub(size_t pieces) {
  constexpr size_t piece_size = 16;
  constexpr size_t rest = 256;
  return allocate_low_pages(align_up(pieces * piece_size + rest, page_size()));
}

}  // namespace

// The placeholders are numbered as the library's StubLocations are.
ForeignStorage::Role ForeignStorage::role() const {
  return type == placeholder_storage ? static_cast<Role>(index) : Role::argument;
}

size_t ForeignStorage::size_in_result_buffer() const { return type == vector_storage ? 16 : 8; }

uint64_t& ForeignRegisters::operator[](ForeignStorage storage) {
  if (storage.type == stack_storage) return *reinterpret_cast<uint64_t*>(stack_arguments + storage.index);
  return storage.type == vector_storage ? vectors[storage.index] : integers[storage.index];
}

DowncallStub generate_downcall_stub(std::span<const ForeignMove> moves) {
  CodeBuffer buffer(pages_for_stub(moves.size()));
  x86::Assembler assembler(&buffer.holder());
  uint8_t* entry = buffer.here();
  {
    const StubCodeMark mark(buffer, "foreign", "downcall");
    emit_downcall(assembler, moves);
  }
  buffer.make_executable("downcall");
  return reinterpret_cast<DowncallStub>(entry);
}

std::vector<void*> generate_upcall_stubs(std::span<void* const> cells, UpcallHandler handler) {
  CodeBuffer buffer(pages_for_stub(cells.size()));
  x86::Assembler assembler(&buffer.holder());
  std::vector<void*> entries;
  {
    const StubCodeMark mark(buffer, "foreign", "upcalls");
    const asmjit::Label shared = assembler.newLabel();
    assembler.bind(shared);
    emit_upcall(assembler, handler);
    for (void* cell : cells) {
      entries.push_back(buffer.here());
      assembler.mov(x86::r10, reinterpret_cast<uintptr_t>(cell));
      assembler.jmp(shared);
    }
  }
  buffer.make_executable("upcalls");
  return entries;
}

}  // namespace vm
