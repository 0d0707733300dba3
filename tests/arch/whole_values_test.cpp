#include <catch2/catch.hpp>
#include <numeric>

#include "base/memory/memory_order.hpp"

namespace vm::test {
namespace {

TEST_CASE("copying whole values gives what memmove gives, at every alignment and overlap") {
  alignas(8) std::array<uint8_t, 48> original{};
  std::iota(original.begin(), original.end(), 1);
  for (size_t from = 0; from <= 16; from++) {
    for (size_t to = 0; to <= 16; to++) {
      for (const size_t size : {0, 1, 6, 12, 32}) {
        alignas(8) std::array ours = original;
        std::array expected = original;
        copy_whole_values(&ours[to], &ours[from], size);
        std::memmove(&expected[to], &expected[from], size);
        REQUIRE(ours == expected);
      }
    }
  }
}

}  // namespace
}  // namespace vm::test
