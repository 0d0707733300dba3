// The allocation checker can fail: each case breaks a good allocation, and sees the fault named.
#include "opto/allocation/allocation.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "base/format.hpp"
#include "opto/passes/code_motion.hpp"
#include "opto/sample.hpp"

namespace vm::opto {
namespace {

using Catch::Matches;

struct Allocated {
  Allocated(const std::string& descriptor, const std::string& bytecode, const std::vector<Run>& runs = {},
            const Sample::Traps& traps = {})
      : sample(descriptor, bytecode, runs, traps) {
    schedule(sample.graph(), flow);
    allocate_registers(flow, code);
    REQUIRE(fault() == "");
  }

  std::string fault() const { return find_allocation_fault(flow, code); }
  std::vector<MachineInstruction>& instructions_with(Op op) {
    return code.blocks[flow.block_of(sample.find(op))->index].instructions;
  }
  MachineInstruction& instruction(Op op) {
    return *std::ranges::find(instructions_with(op), sample.find(op), &MachineInstruction::node);
  }
  CodeSite& site(Op op) { return code.sites.sites[instruction(op).site]; }
  ValuePlace& map_entry(Op op, size_t index) { return code.sites.places[site(op).first_place + index]; }
  ValuePlace& state_slot(Op op, size_t slot) { return map_entry(op, site(op).reference_count + slot); }
  void drop_first_map_entry(Op op) {
    site(op).first_place++;
    site(op).reference_count--;
  }

  Sample sample;
  ControlFlow flow{sample.recompile()};
  MachineCode code{sample.graph(), sample.method(), false};
};

TEST_CASE("the allocation checker finds an operand or a result in the wrong location") {
  Allocated allocated("(II)I", "iload_0; iload_1; isub; iload_0; ixor; ireturn");
  MachineInstruction& difference = allocated.instruction(Op::sub);
  SECTION("swapped operands") {
    std::swap(difference.operands[0], difference.operands[1]);
    CHECK_THAT(allocated.fault(), Matches("sub .*: its operand, parameter .*, is not in register 1 on every path"));
  }
  SECTION("a result that overwrites a live value") {
    std::ranges::replace(allocated.instruction(Op::xor_).operands, difference.result, Location{Location::reg, 7});
    difference.result = {Location::reg, 7};
    REQUIRE(allocated.fault() == "");
    std::ranges::replace(allocated.instruction(Op::xor_).operands, difference.result, difference.operands[0]);
    difference.result = difference.operands[0];
    CHECK_THAT(allocated.fault(), Matches("xor .*: its operand, parameter .*, is not in register 0 on every path"));
  }
  SECTION("a register of the other class") {
    difference.result = {Location::reg, Registers::integers};
    CHECK_THAT(allocated.fault(), Matches("sub .*: it cannot put its result in register 10"));
  }
  SECTION("a node with no instruction") {
    std::erase_if(allocated.instructions_with(Op::sub),
                  [](const MachineInstruction& each) { return each.node->op == Op::sub; });
    CHECK_THAT(allocated.fault(), Matches("sub .*: its instruction is missing"));
  }
}

TEST_CASE("the allocation checker follows values across a call") {
  Allocated allocated("([IJ)J", "invokestatic Sample.outside:()V; aload_0; arraylength; i2l; lload_1; lmul; lreturn");
  std::vector<MachineInstruction>& instructions = allocated.instructions_with(Op::call);
  const auto spill_of_long = std::ranges::find(instructions, BasicType::long_, &MachineInstruction::kind);
  SECTION("a missing spill") {
    instructions.erase(spill_of_long);
    CHECK_THAT(allocated.fault(),
               Matches("call .*: its state value, parameter .*, is not in spill slot 1 on every path"));
  }
  SECTION("a spill of half a long") {
    spill_of_long->kind = BasicType::int_;
    CHECK_THAT(allocated.fault(),
               Matches("call .*: its state value, parameter .*, is not in spill slot 1 on every path"));
  }
  SECTION("a frame that is too small") {
    allocated.code.spill_slots--;
    CHECK_THAT(allocated.fault(), Catch::EndsWith("a move writes spill slot 1, which is outside the frame"));
  }
  SECTION("a register that the call has overwritten") {
    allocated.state_slot(Op::call, 1) = ValuePlace::of_register(1);
    CHECK_THAT(allocated.fault(),
               Matches("call .*: its state value, parameter .*, is not in register 1 on every path"));
  }
  SECTION("a reference that the map leaves out") {
    allocated.drop_first_map_entry(Op::call);
    CHECK_THAT(allocated.fault(), Catch::EndsWith("is stale in spill slot 0: a reference map leaves it out"));
  }
  SECTION("a number in the map") {
    allocated.map_entry(Op::call, 0) = allocated.state_slot(Op::call, 1);
    CHECK_THAT(allocated.fault(),
               Matches("call .*: its reference map names spill slot 1, which holds no valid reference"));
  }
}

TEST_CASE("the allocation checker holds a site to its frame state") {
  Allocated allocated("(I)I", "bipush 42; iload_0; idiv; ireturn");
  SECTION("a wrong constant") {
    allocated.code.sites.constants.at(0).bits++;
    CHECK_THAT(allocated.fault(), Matches("check .*: its site has another constant in place of constant .*"));
  }
  SECTION("a wrong bytecode") {
    allocated.code.sites.scopes.at(0).bci++;
    CHECK_THAT(allocated.fault(), Matches("check .*: its site describes another frame than its state does"));
  }
}

TEST_CASE("the allocation checker follows phis around a loop") {
  Allocated allocated(
      "(Ljava/lang/Object;Ljava/lang/Object;I)Ljava/lang/Object;",
      "top:; aload_0; aload_1; astore_0; astore_1; iload_2; iconst_1; ishr; dup; istore_2; ifgt top; aload_0; areturn");
  std::vector<MachineInstruction>& back_edge =
      allocated.code.blocks[allocated.flow.loops[0].latch()->index].instructions;
  REQUIRE(back_edge.at(0).result.kind == Location::scratch);
  SECTION("a swap without the scratch register") {
    std::ranges::find(back_edge, back_edge[0].result, [](const MachineInstruction& move) {
      return move.operands[0];
    })->operands[0] = back_edge[0].operands[0];
    CHECK_THAT(allocated.fault(), Matches("poll .*: its state value, phi .*, is not in register . on every path"));
  }
  SECTION("no moves at all, so each phi keeps its old value") {
    back_edge.clear();
    CHECK_THAT(allocated.fault(), Matches("poll .*: its state value, phi .*, is not in register . on every path"));
  }
  SECTION("a reference that the collector would move twice") {
    allocated.map_entry(Op::poll, 1) = allocated.map_entry(Op::poll, 0);
    CHECK_THAT(allocated.fault(), Matches("poll .*: its reference map names register . twice"));
  }
}

TEST_CASE("the allocation checker knows what runs on an exception edge") {
  Allocated allocated("(I)I",
                      "from:; invokestatic Sample.outside:()V; to:; iconst_0; ireturn; "
                      "failed:; pop; iload_0; ineg; ireturn; catch from to failed any",
                      {}, {{0, TrapReason::exception}});
  std::vector<MachineInstruction>& handler = allocated.instructions_with(Op::caught);
  const auto found = std::ranges::find(handler, nullptr, &MachineInstruction::node);
  REQUIRE(found != handler.end());
  const MachineInstruction reload = *found;
  handler.erase(found);
  std::vector<MachineInstruction>& caller = allocated.instructions_with(Op::call);
  SECTION("a reload before the call") {
    caller.insert(caller.end() - 1, reload);
    CHECK_THAT(allocated.fault(), Matches("negate .*: its operand, parameter .*, is not in register . on every path"));
  }
  SECTION("a reload after the call") {
    caller.push_back(reload);
    CHECK_THAT(allocated.fault(), Matches("call .*: an instruction follows the end of its block"));
  }
}

TEST_CASE("the allocation checker finds a reference that is dropped before its reachability fence") {
  Allocated allocated("([I)V",
                      "bipush 99; newarray 10; pop; "
                      "aload_0; invokestatic java/lang/ref/Reference.reachabilityFence:(Ljava/lang/Object;)V; return",
                      {{"[1]", "returns with [1]"}});
  allocated.sample.find(Op::new_array)->state()->set_operand(0, nullptr);
  allocated.drop_first_map_entry(Op::new_array);
  CHECK_THAT(allocated.fault(), Matches("keep_alive .*: parameter .* has not been kept"));
}

// Twelve ints that all live around a loop need more registers than there are.
TEST_CASE("the allocation checker finds any operand that is sent to a random other register") {
  std::string bytecode = "top:; ";
  for (int i = 0; i < 12; i++) bytecode += format("iload {0}; iload {1}; isub; istore {0}; ", i, (i + 5) % 12);
  Allocated allocated("(IIIIIIIIIIII)I", bytecode + "iload_0; ifgt top; iload_1; ireturn");
  REQUIRE(allocated.code.spill_slots != 0);
  std::vector<MachineInstruction>& body = allocated.instructions_with(Op::poll);
  for (uint32_t seed = 0; seed < 200; seed++) {
    std::mt19937 random(seed);
    MachineInstruction* victim = nullptr;
    while (victim == nullptr || victim->node == nullptr || victim->node->op != Op::sub)
      victim = &body[random() % body.size()];
    const Location good = victim->operands[0];
    victim->operands[0].index = (good.index + 1 + random() % (Registers::integers - 1)) % Registers::integers;
    CAPTURE(seed);
    REQUIRE_THAT(allocated.fault(), Catch::StartsWith(format("sub {}: its operand", victim->node->id)));
    victim->operands[0] = good;
  }
}

}  // namespace
}  // namespace vm::opto
