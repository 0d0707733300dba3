#include "interp/translator/translator.hpp"

#include <catch2/catch.hpp>

#include "sample_method.hpp"

namespace vm::test {
namespace {

std::string translated(const std::string& descriptor, const std::string& code, TranslationMode mode = {}) {
  return listing_of(define_method(descriptor, code), mode);
}

TEST_CASE("a store becomes the destination of its producer") {
  CHECK(translated("(III)V", "iload_1; iload_2; iadd; istore_3; return") == "iadd slot1, slot2 -> slot3; return");
}

TEST_CASE("plain code has one instruction for each bytecode, and caches the top of the stack") {
  CHECK(translated("(III)V", "iload_1; iload_2; iadd; istore_3; return", {.folds = false}) ==
        "iload_1 slot1 -> slot4; iload_2 slot2 -> slot5; iadd slot4, tos -> slot4; istore_3 tos -> slot3; return");
}

TEST_CASE("a value that only the next instruction uses is never written") {
  CHECK(translated("(II)I", "iconst_3; iload_0; imul; iload_1; isub; ireturn") ==
        "imul slot0, 3 -> tos; isub tos, slot1 -> return");
}

TEST_CASE("a product joins the sum that takes it") {
  CHECK(translated("(DD)V", "dload_0; dload_2; dload_2; dmul; dsub; dstore_0; return") ==
        "subtract_product slot2, slot2, slot0 -> slot0; return");
  CHECK(translated("(DD)V", "dload_2; dload_2; dmul; dload_0; dsub; dstore_0; return") ==
        "dmul slot2, slot2 -> tos; dsub tos, slot0 -> slot0; return");
}

TEST_CASE("a step by another local joins the test after it") {
  CHECK(translated("(II)V", "top:; iload_0; iload_1; isub; istore_0; iload_0; ifgt top; return") ==
        "ifgt (slot0 -= slot1) => 0; 8: return");
}

TEST_CASE("a pending read of a local is copied out before the local is written") {
  CHECK(translated("(II)I", "iload_0; iload_1; istore_0; ireturn") ==
        "istore slot0 -> slot4; istore slot1 -> slot0; ireturn slot4");
  CHECK(translated("([II)I", "aload_0; iload_1; iinc 1 1; iaload; ireturn") ==
        "load_then_increment slot1, 1 -> slot5; ireturn slot0[slot5]");
}

TEST_CASE("a field is read and written by the instruction that changes it") {
  CHECK(translated("(LSample;)V",
                   "aload_0; dup; getfield Sample.count:I; iconst_1; iadd; putfield Sample.count:I; return") ==
        "iadd slot0.@12, 1 -> slot0.@12; return");
}

TEST_CASE("a read of the heap does not move across a write or another fault") {
  CHECK(
      translated("(LSample;[I)I", "aload_0; getfield Sample.count:I; aload_1; iconst_0; iconst_0; iastore; ireturn") ==
      "istore slot0.@12 -> slot4; iastore slot1, 0, 0; ireturn slot4");
  CHECK(translated("(LSample;I)I", "aload_0; getfield Sample.count:I; iload_1; iload_1; idiv; iadd; ireturn") ==
        "istore slot0.@12 -> slot4; idiv slot1, slot1 -> tos; iadd slot4, tos -> return");
}

TEST_CASE("a read that nothing uses still faults") {
  CHECK(translated("([I)V", "aload_0; arraylength; pop; return") == "istore slot0.@8 -> slot4; return");
}

TEST_CASE("a counted loop is inverted, and its increment joins its test") {
  CHECK(translated("([II)V",
                   "top:; iload_1; aload_0; arraylength; if_icmpge done; aload_0; iload_1; iload_1; iastore; iinc 1 1; "
                   "goto top; done:; return") ==
        "if_icmpge slot1, slot0.@8 => 16; 6: iastore slot0, slot1, slot1; if_icmplt (slot1 += 1), slot0.@8 => 6; 16: "
        "return");
}

TEST_CASE("a comparison joins its branch, and keeps the way that NaN goes") {
  CHECK(translated("(DD)V", "dload_0; dload_2; dcmpg; ifge done; return; done:; return") ==
        "if_nan_or_double_ge slot0, slot2 => 7; 6: return; 7: return");
  CHECK(translated("(DD)V", "dload_0; dload_2; dcmpl; ifge done; return; done:; return") ==
        "if_double_ge slot0, slot2 => 7; 6: return; 7: return");
}

TEST_CASE("both arms of a conditional expression return at once") {
  CHECK(translated("(I)I", "iload_0; ifeq other; iconst_1; goto done; other:; iconst_2; done:; ireturn") ==
        "ifeq slot0 => 8; 4: ireturn 1; 8: ireturn 2; 9: ireturn slot4");
}

TEST_CASE("a call takes its arguments from where they are, and a getter is a read") {
  CHECK(translated("(LSample;I)V",
                   "aload_0; getfield Sample.next:LSample;; iload_1; iconst_1; isub; invokestatic "
                   "Sample.m:(LSample;I)V; return") == "call_static_2 slot0.@8, slot1 + -1; return");
  CHECK(translated("(LSample;)I", "aload_0; invokevirtual Sample.count:()I; ireturn") == "ireturn slot0.@12");
}

TEST_CASE("a block with something unresolved counts its runs") {
  CHECK(translated("()I", "getstatic Absent.value:I; ireturn", {.threshold = 10}) ==
        "count_block; unresolved getstatic -> slot4; ireturn tos");
}

TEST_CASE("a wide instruction takes its Template from the wide table") {
  // wide iinc 1 1000; wide iload 1; wide istore 2
  const std::string code = "bytes 0xc4 0x84 0 1 3 0xe8; bytes 0xc4 0x15 0 1; bytes 0xc4 0x36 0 2; iload 2; ireturn";
  CHECK(
      translated("(II)I", code, {.folds = false}) ==
      "wide iinc slot1, 1000; wide iload slot1 -> slot4; wide istore tos -> slot2; iload slot2 -> slot4; ireturn tos");
}

TEST_CASE("a subroutine is copied for each call") {
  CHECK(translated("()V", "jsr body; jsr body; return; body:; astore_0; ret 0", {.folds = false}) ==
        "jsr => 7'1; 3: jsr => 7'2; 6: return; 7'1: astore_0 slot4 -> slot0; ret => 3; 7'2: astore_0 slot4 -> slot0; "
        "ret => 6");
}

}  // namespace
}  // namespace vm::test
