#include "arch/foreign_stubs.hpp"

#include <algorithm>

#include "arch/foreign_code.hpp"
#include "base/memory/low_memory.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {
namespace {

std::span<uint8_t> pages_for_stub(size_t pieces) {
  return allocate_low_pages(pieces * foreign_piece_size + foreign_rest_size);
}

}  // namespace

// The placeholders are numbered as the library's StubLocations are.
ForeignStorage::Role ForeignStorage::role() const {
  return type == storage_types.placeholder ? static_cast<Role>(index) : Role::argument;
}

size_t ForeignStorage::size_in_result_buffer() const { return type == storage_types.vector ? 16 : 8; }

uint64_t& ForeignRegisters::operator[](ForeignStorage storage) {
  if (storage.type == storage_types.stack) return *reinterpret_cast<uint64_t*>(stack_arguments + storage.index);
  return storage.type == storage_types.vector ? vectors[storage.index] : integers[storage.index];
}

int32_t stack_size_of(std::span<const ForeignMove> moves) {
  int32_t size = 0;
  for (const ForeignMove& move : moves) {
    if (move.to.type == storage_types.stack) size = std::max(size, move.to.index + foreign_word);
  }
  return size;
}

DowncallStub generate_downcall_stub(std::span<const ForeignMove> moves) {
  CodeBuffer buffer(pages_for_stub(moves.size()));
  uint8_t* entry = buffer.here();
  {
    const StubCodeMark mark(buffer, "foreign", "downcall");
    emit_downcall(buffer, moves);
  }
  buffer.make_executable("downcall");
  return reinterpret_cast<DowncallStub>(entry);
}

std::vector<void*> generate_upcall_stubs(std::span<void* const> cells, UpcallHandler handler) {
  CodeBuffer buffer(pages_for_stub(cells.size()));
  std::vector<void*> entries;
  {
    const StubCodeMark mark(buffer, "foreign", "upcalls");
    entries = emit_upcalls(buffer, cells, handler);
  }
  buffer.make_executable("upcalls");
  return entries;
}

}  // namespace vm
