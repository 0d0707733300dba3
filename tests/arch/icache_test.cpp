#include "arch/icache.hpp"

#include <unistd.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <iterator>
#include <span>
#include <vector>

#include "with_code_cache.hpp"

namespace vm::test {
namespace {

TEST_CASE_METHOD(WithCodeCache, "the flush stub is the first code generated") {
  const StubCode* first = cache.stubs().at(0);
  CHECK(first->name() == "flush");
  CHECK(first->code.data() == reinterpret_cast<const void*>(cache.icache().flush_stub()));
}

TEST_CASE_METHOD(WithCodeCache, "the flush stub returns its magic") {
  const uint32_t magic = GENERATE(0U, 42U, 0xFFFFFFFFU);
  const auto stub = cache.icache().flush_stub();
  CHECK(stub(reinterpret_cast<const void*>(stub), 1, magic) == magic);
}

#ifdef __aarch64__
// An emulator has no caches, so only the instructions can be checked.
TEST_CASE_METHOD(WithCodeCache, "the flush stub cleans, waits, invalidates, waits and then drains the pipeline") {
  const std::vector<uint32_t> expected = {
      0xd50b7b23,  // dc cvau, x3
      0xd5033b9f,  // dsb ish
      0xd50b7523,  // ic ivau, x3
      0xd5033b9f,  // dsb ish
      0xd5033fdf,  // isb
  };
  const std::span<const uint8_t> code = cache.stubs().at(0)->code;
  const std::span words(reinterpret_cast<const uint32_t*>(code.data()), code.size() / sizeof(uint32_t));
  std::vector<uint32_t> system_instructions;
  std::ranges::copy_if(words, std::back_inserter(system_instructions),
                       [](uint32_t word) { return word >> 24 == 0xd5; });
  CHECK(system_instructions == expected);
}

TEST_CASE("the flush stub's stride is the smaller of the processor's two line sizes") {
  const auto smaller = std::min(sysconf(_SC_LEVEL1_ICACHE_LINESIZE), sysconf(_SC_LEVEL1_DCACHE_LINESIZE));
  CHECK(ICache::line_size() == static_cast<size_t>(smaller));
}
#endif

}  // namespace
}  // namespace vm::test
