#include "codegen/code_buffer.hpp"

#include <catch2/catch.hpp>
#include <fstream>

#include "base/memory/low_memory.hpp"
#include "codegen/abstract_icache.hpp"
#include "codegen/stub_code_mark.hpp"
#include "tour.hpp"

namespace vm::test {
namespace {

using Entry = CodeOffsets::Entry;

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

TEST_CASE("references between sections survive growth and copying") {
  initialize_icache();
  const size_t padding = GENERATE(0, 3, 100'001);
  CodeBuffer buffer;
  emit_tour(buffer, padding);
  CHECK(buffer.instructions().relocation_count() == 2);
  CHECK(buffer.section(SectionKind::stubs).relocation_count() == tour_relocations_in_stubs);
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
  CHECK(blob.entry(Entry::entry) == pages.data() + trap_size);
  CHECK(run(blob.entry(Entry::entry)) == 1234);
}

TEST_CASE("comments travel into the blob, unless this is a product build") {
  initialize_icache();
  CodeBuffer buffer;
  emit_tour(buffer, 7);
  const CodeBlob& blob = buffer.make_executable("tour");
  const auto at = [&](const uint8_t* address) { return blob.comments.at(address - blob.code.data()); };
  using Texts = std::vector<std::string_view>;
  CHECK(at(blob.entry(Entry::verified_entry)) == (is_product ? Texts{} : Texts{"back from the stub"}));
  CHECK(at(blob.section(SectionKind::stubs).data() + 7 * trap_size) == (is_product ? Texts{} : Texts{"out of line"}));
  CHECK(at(blob.entry(Entry::entry)).empty());
}

TEST_CASE("code is writable or executable, never both") {
  initialize_icache();
  const auto pages = allocate_low_pages(4 * kilobyte);
  CodeBuffer buffer(pages);
  emit_traps(buffer, 1);
  CHECK(permissions_at(pages.data()) == "rw-p");
  buffer.make_executable("trap");
  CHECK(permissions_at(pages.data()) == "r-xp");
}

TEST_CASE("a mark names the code that it brackets") {
  initialize_icache();
  CodeBuffer buffer(allocate_low_pages(4 * kilobyte));
  const uint8_t* start = buffer.here();
  {
    const StubCodeMark mark(buffer, "test", "first");
    emit_traps(buffer, 3);
  }
  {
    const StubCodeMark mark(buffer, "test", [] { return std::string("second"); });
    emit_traps(buffer, 2);
  }
  CHECK(find_stub(start + 3 * trap_size - 1)->name() == "first");
  CHECK(find_stub(start + 3 * trap_size)->name() == "second");
  CHECK(find_stub(start + 3 * trap_size)->code.size() == 2 * trap_size);
  CHECK(find_stub(start + 5 * trap_size) == nullptr);
}

}  // namespace
}  // namespace vm::test
