#include "bytecode/instruction.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <string>
#include <vector>

#include "assembled.hpp"

namespace vm::test {
namespace {

// The length of the first instruction, or what is wrong with it.
std::string measure(const std::string& source) {
  try {
    return std::to_string(checked_length(Assembled(source).bytes, 0));
  } catch (const MalformedInstruction& error) {
    return error.problem;
  }
}

TEST_CASE("a local is in the opcode, after it, or after wide") {
  CHECK(Assembled("dstore_2").at(0).local() == 2);
  CHECK(Assembled("aload 200").at(0).local() == 200);
  const Assembled wide("wide; bytes 0x84 1 0 0xff 0xfe");
  CHECK(wide.at(0).code() == Bytecode::iinc);
  CHECK(wide.at(0).local() == 256);
  CHECK(wide.at(0).increment() == -2);
  CHECK(wide.at(0).length() == 6);
}

TEST_CASE("a constant has the bits of its type") {
  const auto bits = [](const char* source) { return Assembled(source).at(0).constant_bits(); };
  CHECK(bits("aconst_null") == 0);
  CHECK(bits("iconst_m1") == 0xffff'ffff);
  CHECK(bits("bipush -128") == 0xffff'ff80);
  CHECK(bits("sipush 300") == 300);
  CHECK(bits("lconst_1") == 1);
  CHECK(bits("fconst_2") == 0x4000'0000);
  CHECK(bits("dconst_1") == 0x3ff0'0000'0000'0000);
}

TEST_CASE("a switch's table is aligned wherever the switch is") {
  const uint32_t bci = GENERATE(0, 1, 2, 3);
  std::string padding;
  for (uint32_t i = 0; i < bci; i++) padding += "nop; ";
  const Assembled code(padding + "tableswitch other -1 a b; a: nop; b: nop; other: return");
  const Instruction table = code.at(bci);
  CHECK(table.next_bci() == 24);
  CHECK(table.default_target() == 26);
  CHECK(table.case_count() == 2);
  CHECK(table.switch_case(1).key == 0);
  CHECK(table.switch_case(1).target == 25);
}

TEST_CASE("bytes that are no instruction are named") {
  CHECK(measure("invokeinterface a:()V") == "5");
  CHECK(measure("bytes 0xca") == "0xca is not an opcode");
  CHECK(measure("wide; iadd") == "wide must precede a load, a store, iinc or ret");
  CHECK(measure("wide") == "wide must precede a load, a store, iinc or ret");
  CHECK(measure("bytes 0x11 0") == "the code ends in the middle of sipush");
  CHECK(measure("bytes 0xab 0 0 0  0 0 0 0  255 255 255 255") == "lookupswitch has -1 cases");
  CHECK(measure("bytes 0xaa 0 0 0  0 0 0 0  0 0 0 5  0 0 0 1") == "tableswitch runs from 5 down to 1");
  CHECK(measure("bytes 0xaa 0 0 0  0 0 0 0  128 0 0 0  127 255 255 255") ==
        "the code ends in the middle of tableswitch");
}

TEST_CASE("of random bytes, an instruction that passes is whole, and one byte less of it does not pass") {
  std::mt19937 random(1);
  std::vector<bool> has_passed(bytecode_count);
  for (int round = 0; round < 20000; round++) {
    // Mostly zeros, so that some switches are short enough.
    std::vector<uint8_t> code(48);
    for (uint8_t& byte : code) byte = random() % 8 == 0 ? random() % 256 : 0;
    const uint32_t bci = random() % 4;
    code[bci] = random() % 256;
    uint32_t length = 0;
    try {
      length = checked_length(code, bci);
    } catch (const MalformedInstruction&) {
      continue;
    }
    has_passed[code[bci]] = true;
    REQUIRE(length == Instruction(code, bci).length());
    REQUIRE(bci + length <= code.size());
    if (length > 1) REQUIRE_THROWS_AS(checked_length(Bytes(code).first(bci + length - 1), bci), MalformedInstruction);
  }
  CHECK(has_passed[static_cast<size_t>(Bytecode::tableswitch)]);
  CHECK(has_passed[static_cast<size_t>(Bytecode::lookupswitch)]);
}

}  // namespace
}  // namespace vm::test
