#include "codegen/code_buffer.hpp"

#include <catch2/catch.hpp>
#include <chrono>
#include <fstream>
#include <future>

#include "base/memory/low_memory.hpp"
#include "codegen/stub_code_mark.hpp"
#include "support/skip.hpp"
#include "tour.hpp"
#include "with_code_cache.hpp"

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

TEST_CASE_METHOD(WithCodeCache, "references between sections survive growth and copying") {
  const size_t padding = GENERATE(0, 3, 100'001);
  CodeBuffer buffer;
  emit_tour(buffer, padding);
  CHECK(buffer.instructions().relocation_count() == 2);
  CHECK(buffer.section(SectionKind::stubs).relocation_count() == tour_relocations_in_stubs);
  CHECK(buffer.section(SectionKind::constants).relocation_count() == 1);

  const CodeBlob& blob = buffer.make_executable("tour");
  CHECK(run(blob.entry(Entry::entry)) == 1234);
  CHECK(blob.entry(Entry::osr_entry) == nullptr);
  CHECK(cache.find_blob(blob.entry(Entry::entry)) == &blob);

  const auto instructions = blob.section(SectionKind::instructions);
  const auto stubs = blob.section(SectionKind::stubs);
  CHECK(stubs.data() == instructions.data() + align_up(instructions.size(), 16));
  CHECK(blob.section(SectionKind::constants).data() == stubs.data() + align_up(stubs.size(), 16));
}

TEST_CASE_METHOD(WithCodeCache, "a fixed buffer's code runs where it was written") {
  const auto pages = allocate_low_pages(8 * kilobyte);
  CodeBuffer buffer(pages, {.stubs = 512, .constants = 64});
  emit_tour(buffer, 100);
  const CodeBlob& blob = buffer.make_executable("tour");
  CHECK(blob.entry(Entry::entry) == pages.data() + trap_size);
  CHECK(run(blob.entry(Entry::entry)) == 1234);
}

TEST_CASE_METHOD(WithCodeCache, "comments travel into the blob, unless this is a product build") {
  CodeBuffer buffer;
  emit_tour(buffer, 7);
  const CodeBlob& blob = buffer.make_executable("tour");
  const auto at = [&](const uint8_t* address) { return blob.comments.at(address - blob.code.data()); };
  using Texts = std::vector<std::string_view>;
  CHECK(at(blob.entry(Entry::verified_entry)) == (is_product ? Texts{} : Texts{"back from the stub"}));
  CHECK(at(blob.section(SectionKind::stubs).data() + 7 * trap_size) == (is_product ? Texts{} : Texts{"out of line"}));
  CHECK(at(blob.entry(Entry::entry)).empty());
}

TEST_CASE_METHOD(WithCodeCache, "code is writable or executable, never both") {
  const auto pages = allocate_low_pages(4 * kilobyte);
  CodeBuffer buffer(pages);
  emit_traps(buffer, 1);
  CHECK(permissions_at(pages.data()) == "rw-p");
  buffer.make_executable("trap");
  CHECK(permissions_at(pages.data()) == "r-xp");
}

TEST_CASE_METHOD(WithCodeCache, "a mark names the code that it brackets") {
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
  CHECK(cache.find_stub(start + 3 * trap_size - 1)->name() == "first");
  CHECK(cache.find_stub(start + 3 * trap_size)->name() == "second");
  CHECK(cache.find_stub(start + 3 * trap_size)->code.size() == 2 * trap_size);
  CHECK(cache.find_stub(start + 5 * trap_size) == nullptr);
}

TEST_CASE_METHOD(WithCodeCache, "a constant is in the constants section once") {
  CodeBuffer buffer;
  emit_answer(buffer, 7);
  emit_answer(buffer, 7);
  CHECK(buffer.section(SectionKind::constants).size() == 8);
  CHECK(run(buffer.make_executable("answer").code.data()) == 7);
}

TEST_CASE_METHOD(WithCodeCache, "the heap refuses code that does not fit, and reuses what is released") {
  const auto add = [&](CodeBlob& blob) {
    CodeBuffer buffer;
    emit_traps(buffer, heap_size / trap_size * 2 / 3);
    return cache.heap().add(buffer, blob);
  };
  CodeBlob first;
  CodeBlob second;
  REQUIRE(add(first));
  CHECK(cache.find_blob(&first.code.back()) == &first);
  CHECK_FALSE(add(second));
  cache.heap().release(first.code);
  CHECK(cache.find_blob(first.code.data()) == nullptr);
  CHECK(add(second));
}

TEST_CASE_METHOD(WithCodeCache, "a patched word reaches a thread that is running the code") {
  // qemu keeps its translation of code that is written through another mapping.
  if (IS_EMULATED) return skip(not_emulated);
  CodeBuffer buffer;
  const uint32_t no_jump = emit_endless_loop(buffer);
  CodeBlob blob;
  REQUIRE(cache.heap().add(buffer, blob));
  const uint8_t* jump = blob.entry(Entry::entry);
  std::future<int> answer = std::async(std::launch::async, run, jump);
  CHECK(answer.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout);

  NotingICache::last_flushed = {};
  cache.patch_word(jump, no_jump);
  CHECK(answer.get() == 42);
  CHECK(NotingICache::last_flushed.data() == jump);
  CHECK(NotingICache::last_flushed.size() == NotingICache::line);
  CHECK(permissions_at(jump) == "r-xs");
  CHECK(permissions_at(cache.heap().writable_view_of(jump)) == "rw-s");
}

}  // namespace
}  // namespace vm::test
