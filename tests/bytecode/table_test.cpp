#include <catch2/catch.hpp>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>

#include "base/format.hpp"
#include "bytecode/bytecodes.hpp"

namespace vm::test {
namespace {

using K = BytecodeKind;

// The mnemonics of the rows that pass, in opcode order.
template <typename Test>
std::string names_where(Test test) {
  std::string names;
  for (const BytecodeInfo& row : bytecode_table) {
    if (std::invoke(test, row)) names += (names.empty() ? "" : " ") + std::string(row.name);
  }
  return names;
}

TEST_CASE("the table is in the order of the opcodes of JVMS 7") {
  const std::map<int, std::string_view> landmarks = {
      {0x00, "nop"},  {0x12, "ldc"},  {0x2a, "aload_0"}, {0x4f, "iastore"}, {0x60, "iadd"}, {0x84, "iinc"},
      {0x99, "ifeq"}, {0xa7, "goto"}, {0xb1, "return"},  {0xbb, "new"},     {0xc4, "wide"}, {0xc9, "jsr_w"}};
  for (const auto& [opcode, name] : landmarks) CHECK(bytecode_table.at(opcode).name == name);
  CHECK(info(Bytecode::dup2_x1).name == "dup2_x1");
  CHECK(info(Bytecode::jsr_w).name == "jsr_w");
}

TEST_CASE("a question about a bytecode is asked of the table") {
  CHECK(names_where(&BytecodeInfo::returns_value) == "ireturn lreturn freturn dreturn areturn");
  CHECK(names_where(&BytecodeInfo::is_field_access) == "getstatic putstatic getfield putfield");
  CHECK(names_where(&BytecodeInfo::is_shuffle) == "pop pop2 dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap");
  CHECK(names_where(&BytecodeInfo::has_receiver) == "getfield putfield invokevirtual invokespecial invokeinterface");
  CHECK(names_where(&BytecodeInfo::can_be_wide) ==
        "iload lload fload dload aload istore lstore fstore dstore astore iinc ret");
  CHECK(names_where(&BytecodeInfo::is_commutative) ==
        "iadd ladd fadd dadd imul lmul fmul dmul iand land ior lor ixor lxor if_icmpeq if_icmpne if_acmpeq if_acmpne");
  CHECK(names_where(std::not_fn(&BytecodeInfo::falls_through)) ==
        "goto jsr ret tableswitch lookupswitch ireturn lreturn freturn dreturn areturn return athrow goto_w jsr_w");
  CHECK(names_where([](const BytecodeInfo& row) { return row.kind == K::arithmetic && row.may_throw(); }) ==
        "idiv ldiv irem lrem");
}

char prefix_of(BasicType type) { return type == BasicType::reference ? 'a' : java_name(type)[0]; }

// What the JVMS would call an instruction with these columns. Empty if its family has no rule for names.
std::string mnemonic_from_columns(const BytecodeInfo& row) {
  constexpr const char* operations[] = {"add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr", "ushr"};
  constexpr const char* conditions[] = {"eq", "ne", "lt", "ge", "gt", "le"};
  const char type = prefix_of(row.type);
  const ImpliedOperand& implied = row.implied;
  const std::string local = row.format == OperandFormat::implied_local ? vm::format("_{}", implied.local) : "";
  const char* condition = conditions[static_cast<int>(implied.condition)];
  switch (row.kind) {
    case K::constant:
      if (row.format != OperandFormat::none || type == 'a') return "";
      return vm::format("{}const_{}{}", type, implied.constant < 0 ? "m" : "", std::abs(implied.constant));
    case K::load: return vm::format("{}load{}", type, local);
    case K::store: return vm::format("{}store{}", type, local);
    case K::array_load: return vm::format("{}aload", type);
    case K::array_store: return vm::format("{}astore", type);
    case K::arithmetic: return vm::format("{}{}", type, operations[static_cast<int>(implied.operation)]);
    case K::negation: return vm::format("{}neg", type);
    case K::conversion: return vm::format("{}2{}", prefix_of(basic_type_of(row.pops()[0])), type);
    case K::comparison: return vm::format("{}cmp{}", type, implied.if_nan < 0 ? "l" : implied.if_nan > 0 ? "g" : "");
    case K::branch:
      if (row.popped_slots == 2) return vm::format("if_{}cmp{}", type, condition);
      if (type == 'a') return implied.condition == Condition::equal ? "ifnull" : "ifnonnull";
      return vm::format("if{}", condition);
    case K::return_: return row.returns_value() ? vm::format("{}return", type) : "return";
    default: return "";
  }
}

TEST_CASE("the columns of a row spell its mnemonic") {
  size_t spelled = 0;
  for (const BytecodeInfo& row : bytecode_table) {
    if (const std::string mnemonic = mnemonic_from_columns(row); !mnemonic.empty()) {
      CHECK(mnemonic == row.name);
      spelled++;
    }
  }
  CHECK(spelled == 158);
}

TEST_CASE("a row's type is the one that its effect moves") {
  for (const BytecodeInfo& row : bytecode_table) {
    if (row.type == BasicType::void_ || row.kind == K::increment) continue;
    const bool is_of_operand = row.pushes().empty() || row.kind == K::comparison;
    INFO(row.name);
    CHECK(basic_type_of((is_of_operand ? row.pops() : row.pushes()).back()) == stack_type_of(row.type));
  }
}

TEST_CASE("a branch is found by what it tests") {
  CHECK(branch_bytecode(BasicType::int_, 2, Condition::less) == Bytecode::if_icmplt);
  CHECK(branch_bytecode(BasicType::reference, 1, Condition::not_equal) == Bytecode::ifnonnull);
  CHECK(opposite_branch(Bytecode::ifgt) == Bytecode::ifle);
  for (size_t opcode = 0; opcode < bytecode_count; opcode++) {
    const auto branch = static_cast<Bytecode>(opcode);
    if (!info(branch).is_conditional_branch()) continue;
    const Bytecode other = opposite_branch(branch);
    CHECK(other != branch);
    CHECK(info(other).effect == info(branch).effect);
    CHECK(opposite_branch(other) == branch);
  }
}

}  // namespace
}  // namespace vm::test
