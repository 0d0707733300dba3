#include <catch2/catch.hpp>

#include "codegen/code_cache.hpp"
#include "codegen/stub_code_mark.hpp"

namespace vm {
namespace {

TEST_CASE("the flush stub is the first code generated") {
  initialize_icache();
  const StubCode* first = all_stubs().at(0);
  CHECK(first->name() == "flush");
  CHECK(first->code.data() == reinterpret_cast<const void*>(CodeCache::get().icache().flush_stub()));
}

TEST_CASE("the flush stub returns its magic") {
  initialize_icache();
  const uint32_t magic = GENERATE(0U, 42U, 0xFFFFFFFFU);
  const auto stub = CodeCache::get().icache().flush_stub();
  CHECK(stub(reinterpret_cast<const void*>(stub), 1, magic) == magic);
}

}  // namespace
}  // namespace vm
