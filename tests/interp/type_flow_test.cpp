#include "interp/type_flow.hpp"

#include <catch2/catch.hpp>

#include "sample_method.hpp"

namespace vm::test {
namespace {

// A letter for each of the four locals, then for each slot of the operand stack.
std::string types_at(Place place, const std::string& descriptor, const std::string& code) {
  std::string letters;
  for (const SlotType type : TypeFlow(define_method(descriptor, code)).types_at(place)) {
    letters += "-IJFDLR"[static_cast<size_t>(std::min(type, SlotType::return_address))];
  }
  return letters;
}

TEST_CASE("a local is a reference only where it is one on every path") {
  const std::string code = "aload_0; astore_2; iload_1; ifeq join; iconst_0; istore_2; join:; return";
  CHECK(types_at({0, 3}, "([II)V", code) == "LIL-I");
  CHECK(types_at({0, 8}, "([II)V", code) == "LI--");
}

TEST_CASE("a store into half of a long ends the long") {
  CHECK(types_at({0, 2}, "(J)V", "aconst_null; astore_1; return") == "-L--");
}

TEST_CASE("a handler sees the locals as they are before each instruction of its range") {
  const std::string body = "from:; iconst_0; istore_0; middle:; nop; to:; return; caught:; athrow; ";
  CHECK(types_at({0, 4}, "([I)V", body + "catch from middle caught any") == "L---L");
  CHECK(types_at({0, 4}, "([I)V", body + "catch from to caught any") == "----L");
}

TEST_CASE("each copy of a subroutine keeps its caller's types") {
  const std::string code =
      "aconst_null; astore_1; jsr body; iconst_0; istore_1; jsr body; return; body:; astore_0; ret 0";
  CHECK(types_at({1, 12}, "()V", code) == "RL--");
  CHECK(types_at({2, 12}, "()V", code) == "RI--");
}

}  // namespace
}  // namespace vm::test
