#include "bytecode/stack_effect.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <string>

#include "assembled.hpp"
#include "base/format.hpp"

namespace vm::test {
namespace {

// The operands' types and their slots, then the result's type and its slots.
std::string effect_of(const std::string& source) {
  const Assembled code(source);
  const StackEffect effect(code.at(0), code);
  std::string operands;
  for (const BasicType type : effect.operands()) operands += descriptor_letter(type);
  return vm::format("{}({}) -> {}({})", operands, effect.popped_slots(), descriptor_letter(effect.result()),
                    effect.pushed_slots());
}

// The stack after a shuffle, with a letter for each slot.
std::string shuffled(std::string stack, Bytecode code) {
  const BytecodeInfo& row = info(code);
  const std::string popped = stack.substr(stack.size() - row.popped_slots);
  stack.resize(stack.size() - row.popped_slots);
  for (size_t i = 0; i < row.pushed_slots; i++) stack += popped[row.shuffle_source(i)];
  return stack;
}

TEST_CASE("a fixed effect comes from the table") {
  CHECK(effect_of("nop") == "(0) -> V(0)");
  CHECK(effect_of("lshl") == "JI(3) -> J(2)");
  CHECK(effect_of("dastore") == "LID(4) -> V(0)");
  CHECK(effect_of("checkcast a/B") == "L(1) -> L(1)");
  CHECK(effect_of("dup2_x1") == "(3) -> V(5)");
  CHECK(effect_of("jsr next; next:") == "(0) -> V(1)");
}

TEST_CASE("the other effects come from the operands") {
  CHECK(effect_of("ldc2_w big:J") == "(0) -> J(2)");
  CHECK(effect_of("ldc computed:Z") == "(0) -> I(1)");
  CHECK(effect_of("getstatic all:[D") == "(0) -> L(1)");
  CHECK(effect_of("getfield flag:B") == "L(1) -> B(1)");
  CHECK(effect_of("putstatic mean:D") == "D(2) -> V(0)");
  CHECK(effect_of("putfield size:J") == "LJ(3) -> V(0)");
  CHECK(effect_of("invokestatic f:(J[JI)S") == "(4) -> S(1)");
  CHECK(effect_of("invokevirtual f:(D)V") == "(3) -> V(0)");
  CHECK(effect_of("invokedynamic f:(La)b;)D") == "(1) -> D(2)");
  CHECK(effect_of("multianewarray [[[I 2") == "(2) -> L(1)");
}

TEST_CASE("shuffles move slots as JVMS 6.5 shows") {
  CHECK(shuffled("wxyz", Bytecode::pop) == "wxy");
  CHECK(shuffled("wxyz", Bytecode::pop2) == "wx");
  CHECK(shuffled("wxyz", Bytecode::dup) == "wxyzz");
  CHECK(shuffled("wxyz", Bytecode::dup_x1) == "wxzyz");
  CHECK(shuffled("wxyz", Bytecode::dup_x2) == "wzxyz");
  CHECK(shuffled("wxyz", Bytecode::dup2) == "wxyzyz");
  CHECK(shuffled("wxyz", Bytecode::dup2_x1) == "wyzxyz");
  CHECK(shuffled("wxyz", Bytecode::dup2_x2) == "yzwxyz");
  CHECK(shuffled("wxyz", Bytecode::swap) == "wxzy");
}

TEST_CASE("a random call pops what was pushed for it, and pushes what getting its result would") {
  struct Sample {
    const char* descriptor;
    uint32_t slots;
  };
  constexpr Sample samples[] = {{"Z", 1}, {"C", 1},  {"I", 1},   {"F", 1},     {"J", 2},
                                {"D", 2}, {"[J", 1}, {"LJ;", 1}, {"LD)J;", 1}, {"[[La/D;", 1}};
  std::mt19937 random(2);
  for (int round = 0; round < 500; round++) {
    const bool is_static = random() % 2 == 0;
    std::string parameters;
    uint32_t slots = is_static ? 0 : 1;
    for (size_t left = random() % 9; left > 0; left--) {
      const Sample& parameter = samples[random() % std::size(samples)];
      parameters += parameter.descriptor;
      slots += parameter.slots;
    }
    const Sample& result = samples[random() % std::size(samples)];
    const std::string source = vm::format("{} f:({}){}\ngetstatic x:{}", is_static ? "invokestatic" : "invokespecial",
                                          parameters, result.descriptor, result.descriptor);
    INFO(source);
    const Assembled code(source);
    const StackEffect call(code.at(0), code);
    REQUIRE(call.popped_slots() == slots);
    REQUIRE(call.pushed_slots() == result.slots);
    REQUIRE(call.result() == StackEffect(code.at(3), code).result());
  }
}

}  // namespace
}  // namespace vm::test
