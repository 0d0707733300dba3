#include <catch2/catch.hpp>

#include "bench/benched.hpp"

namespace vm::test {
namespace {

TEST_CASE("a product build says how to have it measured") {
  const Outcome outcome = run(vm_bench());
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.errors, Catch::Contains("product build") && Catch::Contains("--vs"));
}

}  // namespace
}  // namespace vm::test
