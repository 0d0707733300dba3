#include "codegen/code_buffer.hpp"

#include <asmjit/x86/x86assembler.h>

#include <catch2/catch.hpp>
#include <fstream>

#include "base/low_memory.hpp"
#include "codegen/abstract_icache.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {
namespace {

namespace x86 = asmjit::x86;
using Entry = CodeOffsets::Entry;

int run(const uint8_t* code) { return reinterpret_cast<int (*)()>(const_cast<uint8_t*>(code))(); }

int thousand() { return 1000; }

// Such as "r-xp".
std::string permissions_at(const void* address) {
  std::ifstream maps("/proc/self/maps");
  uintptr_t start = 0;
  uintptr_t end = 0;
  char dash = 0;
  for (std::string permissions, rest; maps >> std::hex >> start >> dash >> end >> permissions; getline(maps, rest)) {
    if (reinterpret_cast<uintptr_t>(address) - start < end - start) return permissions;
  }
  return "unmapped";
}

// Code that returns 1234 only if every kind of reference between its sections, and out of them, is right.
void emit_tour(CodeBuffer& buffer, size_t padding) {
  x86::Assembler a(&buffer.holder());
  const auto constant = a.newLabel();
  const auto table = a.newLabel();
  const auto stub = a.newLabel();
  const auto back = a.newLabel();

  buffer.switch_to(SectionKind::constants, a);
  a.bind(constant);
  a.embedInt64(200);
  a.bind(table);
  a.embedLabel(back);

  buffer.switch_to(SectionKind::instructions, a);
  a.int3();
  buffer.offsets().set(Entry::entry, a.offset());
  a.push(x86::rbx);
  a.mov(x86::ebx, x86::dword_ptr(constant));
  a.jmp(stub);
  a.embedUInt8(0xCC, padding);
  a.bind(back);
  buffer.comment("back from the stub");
  buffer.offsets().set(Entry::verified_entry, a.offset());
  a.lea(x86::eax, x86::ptr(x86::rbx, 34));
  a.pop(x86::rbx);
  a.ret();

  buffer.switch_to(SectionKind::stubs, a);
  a.embedUInt8(0xCC, padding);
  a.bind(stub);
  buffer.comment("out of line");
  a.call(asmjit::imm(&thousand));
  a.add(x86::ebx, x86::eax);
  a.jmp(x86::qword_ptr(table));
}

TEST_CASE("references between sections survive growth and copying") {
  initialize_icache();
  const size_t padding = GENERATE(0, 3, 100'001);
  CodeBuffer buffer;
  emit_tour(buffer, padding);
  CHECK(buffer.instructions().relocation_count() == 2);
  CHECK(buffer.section(SectionKind::stubs).relocation_count() == 2);
  CHECK(buffer.section(SectionKind::constants).relocation_count() == 1);

  const CodeBlob& blob = buffer.make_executable("tour");
  CHECK(run(blob.entry(Entry::entry)) == 1234);
  CHECK(blob.entry(Entry::osr_entry) == nullptr);
  CHECK(find_code_blob(blob.entry(Entry::entry)) == &blob);

  const auto instructions = blob.section(SectionKind::instructions);
  const auto stubs = blob.section(SectionKind::stubs);
  CHECK(stubs.data() == instructions.data() + align_up(instructions.size(), 16));
  CHECK(blob.section(SectionKind::constants).data() == stubs.data() + align_up(stubs.size(), 16));
}

TEST_CASE("a fixed buffer's code runs where it was written") {
  initialize_icache();
  const auto pages = allocate_low_pages(8 * kilobyte);
  CodeBuffer buffer(pages, {.stubs = 512, .constants = 64});
  emit_tour(buffer, 100);
  const CodeBlob& blob = buffer.make_executable("tour");
  CHECK(blob.entry(Entry::entry) == pages.data() + 1);
  CHECK(run(blob.entry(Entry::entry)) == 1234);
}

TEST_CASE("a fixed buffer reaches nearby addresses from any section without relocations") {
  initialize_icache();
  const SectionKind kind = GENERATE(SectionKind::instructions, SectionKind::stubs);
  auto* cell = new (allocate_low(sizeof(int))) int(40);
  CodeBuffer buffer(allocate_low_pages(4 * kilobyte), {.stubs = 512});
  x86::Assembler a(&buffer.holder());
  const auto target = a.newLabel();
  a.int3();
  a.bind(target);
  a.add(x86::eax, 2);
  a.ret();

  buffer.switch_to(kind, a);
  const uint8_t* entry = buffer.here();
  a.mov(x86::ecx, x86::dword_ptr_abs(low_address(cell)));
  a.mov(x86::eax, x86::ecx);
  a.jmp(asmjit::imm(buffer.address_of(target)));
  CHECK(buffer.current().relocation_count() == 0);
  buffer.make_executable("nearby");
  CHECK(run(entry) == 42);
}

TEST_CASE("comments travel into the blob, unless this is a product build") {
  initialize_icache();
  CodeBuffer buffer;
  emit_tour(buffer, 7);
  const CodeBlob& blob = buffer.make_executable("tour");
  const auto at = [&](const uint8_t* address) { return blob.comments.at(address - blob.code.data()); };
  using Texts = std::vector<std::string_view>;
  CHECK(at(blob.entry(Entry::verified_entry)) == (is_product ? Texts{} : Texts{"back from the stub"}));
  CHECK(at(blob.section(SectionKind::stubs).data() + 7) == (is_product ? Texts{} : Texts{"out of line"}));
  CHECK(at(blob.entry(Entry::entry)).empty());
}

TEST_CASE("code is writable or executable, never both") {
  initialize_icache();
  const auto pages = allocate_low_pages(4 * kilobyte);
  CodeBuffer buffer(pages);
  x86::Assembler(&buffer.holder()).ret();
  CHECK(permissions_at(pages.data()) == "rw-p");
  buffer.make_executable("return");
  CHECK(permissions_at(pages.data()) == "r-xp");
}

TEST_CASE("a mark names the code that it brackets") {
  initialize_icache();
  CodeBuffer buffer(allocate_low_pages(4 * kilobyte));
  x86::Assembler a(&buffer.holder());
  const uint8_t* start = buffer.here();
  {
    const StubCodeMark mark(buffer, "test", "first");
    a.embedUInt8(0xCC, 3);
  }
  {
    const StubCodeMark mark(buffer, "test", [] { return std::string("second"); });
    a.embedUInt8(0xCC, 2);
  }
  CHECK(find_stub(start + 2)->name() == "first");
  CHECK(find_stub(start + 3)->name() == "second");
  CHECK(find_stub(start + 3)->code.size() == 2);
  CHECK(find_stub(start + 5) == nullptr);
}

}  // namespace
}  // namespace vm
