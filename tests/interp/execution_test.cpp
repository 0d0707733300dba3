#include <catch2/catch.hpp>

#include "runtime/java_calls.hpp"
#include "sample_method.hpp"

namespace vm::test {
namespace {

int32_t result_of(const std::string& code, int32_t argument) {
  return call_java(&define_method("(I)I", code), {argument}).as<int32_t>();
}

TEST_CASE("a call returns its result to the caller's slot") {
  const std::string factorial =
      "iload_0; ifne more; iconst_1; ireturn; "
      "more:; iload_0; iload_0; iconst_1; isub; invokestatic Sample.m:(I)I; imul; ireturn";
  CHECK(result_of(factorial, 10) == 3628800);
}

TEST_CASE("a switch reaches its default, which is in the stubs section") {
  const std::string code = "iload_0; tableswitch other 5 five; five:; iconst_1; ireturn; other:; iconst_2; ireturn";
  CHECK(result_of(code, 5) == 1);
  CHECK(result_of(code, 6) == 2);
}

TEST_CASE("an unresolved instruction is resolved in place, and goes on") {
  CHECK(result_of("iload_0; anewarray java/util/BitSet; arraylength; ireturn", 7) == 7);
  CHECK(result_of("aconst_null; instanceof Absent; ireturn", 0) == 0);
}

}  // namespace
}  // namespace vm::test
