// Each method runs until it has a profile. translator/listing.cpp explains the marks of a tuned listing.
#include <catch2/catch.hpp>

#include "interp/translator/translator.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/objects.hpp"
#include "sample_method.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

// The method takes a Sample, whose `next` is itself, and an int. An inlined helper's slots start at 13.
void check_tuned(const std::string& code, const std::string& helper, const std::string& expected) {
  Method& method = define_method("(LSample;I)I", code, helper);
  if (!Interpreter::get().codelets.can_tune()) return skip("this machine has no tuned streams");
  const HandleScope scope;
  const Handle sample = new_instance(method.holder());
  sample.set_ref(method.holder()->find_field("next"_symbol)->offset, sample);
  const auto result = [&] { return call_java(&method, {sample, 20}).as<int32_t>(); };
  const int32_t cold = result();
  for (int i = 0; i < 10'000; i++) result();
  CHECK(result() == cold);
  CHECK(listing_of(method, {.is_tuned = true}) == expected);
}

const std::string call_helper = "aload_0; iload_1; invokestatic Sample.helper:(LSample;I)I; ";

TEST_CASE("a method counts its calls and its loops' rounds until it is hot") {
  CHECK(listing_of(define_method("(I)V", "iinc 0 1; top:; iinc 0 -1; iload_0; ifgt top; return"),
                   {.heat_threshold = 9}) ==
        "count_heat; iinc slot0, 1; 3: count_heat; ifgt (slot0 += -1) => 3; 10: return");
}

TEST_CASE("an instruction shares its dispatch with its likeliest successor") {
  check_tuned("iload_1; ifgt positive; iconst_0; ireturn; positive:; iload_1; iload_1; imul; iconst_3; ixor; ireturn",
              "", "ifgt slot1 => 6 +=>; 4: ireturn 0; 6: imul slot1, slot1 -> tos; ixor tos, 3 -> return");
  check_tuned("iload_1; ifle other; iload_1; ineg; ireturn; other:; iconst_0; ireturn", "",
              "ifle slot1 => 7 +; 4: ineg slot1 -> return; 7: ireturn 0");
}

TEST_CASE("a loop keeps its slots and its target in pins") {
  check_tuned(
      "iconst_0; istore_2; top:; iload_2; iload_1; iadd; istore_2; iinc 1 -1; iload_1; ifgt top; iload_2; ireturn", "",
      "istore 0 -> slot2 +; 2: load_pins +; iadd pin2, pin1 -> pin2 +; ifgt (pin1 += -1) => pinned 2 +=>; 13: ireturn "
      "slot2");
}

TEST_CASE("a slot that a loop writes with two widths has no pin") {
  check_tuned(
      "top:; iload_1; i2f; fstore_2; fload_2; fload_2; fmul; f2i; istore_2; aload_0; iload_2; putfield Sample.count:I; "
      "iinc 1 -1; iload_1; ifgt top; iload_2; ireturn",
      "",
      "load_pins +; i2f pin1 -> slot2 +; fmul slot2, tos -> tos +; f2i tos -> slot2 +; put_field_int pin0, tos +; ifgt "
      "(pin1 += -1) => pinned 0 +=>; 20: ireturn slot2");
}

TEST_CASE("an object is checked for null once, and again after its slot is written") {
  check_tuned(
      "aload_0; getfield Sample.count:I; istore_1; aload_0; getfield Sample.next:LSample;; astore_0; "
      "aload_0; getfield Sample.count:I; ireturn",
      "", "istore slot0.@12 -> slot1 +; istore slot0!.@8 -> slot0; ireturn tos.@12");
}

// Four locals, six homes, the spare slot and the two links are 104 bytes.
TEST_CASE("a call knows the size of its frame, rounded up") {
  Method& method = define_method("()V", "invokestatic Sample.m:()V; return");
  const Program program = translate(method, {.is_tuned = true});
  CHECK(program.blocks.begin()->second.operations[0].plan->tuning().detail == 128);
}

TEST_CASE("an inlined method reads its caller's slots, and makes the call if it would fault") {
  check_tuned(call_helper + "ineg; ireturn", "aload_0; getfield Sample.count:I; iload_1; iadd; ireturn",
              "iadd slot0.@12, slot1 -> slot4 else call2 +; 0.1: ineg tos -> return; call2: call_static_2 slot0, slot1 "
              "-> slot4; goto => 0.1");
}

TEST_CASE("an argument that an inlined method writes is copied") {
  check_tuned(call_helper + "iload_1; iadd; ireturn", "iinc 1 5; iload_1; ireturn",
              "istore slot1 -> slot14 +; iinc slot14, 5; istore slot14 -> slot4 +; 0.1: iadd tos, slot1 -> return; "
              "call2: call_static_2 slot0, slot1 -> slot4; goto => 0.1");
}

TEST_CASE("a rare path of an inlined method is the call") {
  check_tuned(call_helper + "ireturn", "iload_1; iflt bad; iload_1; ireturn; bad:; aconst_null; athrow",
              "iflt slot1 => call2 +; 0.1: istore slot1 -> slot4; 0.2: ireturn tos; call2: call_static_2 slot0, slot1 "
              "-> slot4; goto => 0.2");
}

TEST_CASE("a method that could fault after a write is not inlined") {
  check_tuned(call_helper + "ireturn", "aload_0; iload_1; putfield Sample.count:I; iload_1; iload_1; idiv; ireturn",
              "call_static_2 slot0, slot1 -> slot4; ireturn tos");
}

TEST_CASE("the constant that an inlined predicate returns decides its caller's branch") {
  check_tuned(call_helper + "ifeq no; iconst_5; ireturn; no:; bipush 6; ireturn",
              "iload_1; ifle no; iconst_1; ireturn; no:; iconst_0; ireturn",
              "ifle slot1 => 0.2 +; 0.1: ireturn 5; 0.2: ireturn 6; 0.3: ifeq tos => 10; 8: ireturn 5; 10: ireturn 6; "
              "call2: call_static_2 slot0, slot1 -> slot4; goto => 0.3");
}

}  // namespace
}  // namespace vm::test
