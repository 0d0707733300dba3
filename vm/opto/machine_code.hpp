#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include "base/settings/options.hpp"
#include "interp/bytecode_tracer.hpp"
#include "opto/code/site_table.hpp"
#include "opto/graph/control_flow.hpp"

namespace vm::opto {

// The registers that values may have, by number: the integer ones, of which the first take arguments, then the
// floating.
struct Registers {
  static constexpr uint32_t arguments = 6;
  static constexpr uint32_t tail_target = 6;  // The Method that a linker jumps to.
  static constexpr uint32_t integers = 10;
  static constexpr uint32_t count = 25;
  // With a clock, the last integer register holds the countdown. With a trail, the one before holds its top.
  static uint32_t usable_integers() {
    return integers - (options().schedule.has_clock ? 1 : 0) -
           (BytecodeTracer::trail_detail() != TrailDetail::none ? 1 : 0);
  }
};

struct Location {
  enum Kind : uint8_t {
    none,
    reg,
    slot,        // A spill slot.
    frame_slot,  // Of the Java frame.
    constant,    // The index is its node's id.
    scratch,     // A register of the back end's that no other move changes. It breaks cycles of moves.
  };

  auto operator<=>(const Location&) const = default;

  Kind kind = none;
  uint32_t index = 0;
};

// A node with a location for its result and for each operand, or a move, which has no node. The result may reuse an
// operand's register.
struct MachineInstruction {
  static MachineInstruction move(Location to, Location from, BasicType kind) { return {nullptr, to, {from}, 0, kind}; }

  const Node* node;
  Location result{};
  std::array<Location, 5> operands{};  // Not for a call: moves before it place its arguments.
  uint32_t site = 0;
  BasicType kind = BasicType::void_;  // Of a move.
};

struct MachineBlock {
  std::vector<MachineInstruction> instructions;
  std::vector<uint32_t> successors;
  bool starts_loop = false;  // In the layout.
};

// A method between register allocation and the assembler.
struct MachineCode {
  const Graph& graph;
  Method& method;
  bool enters_at_loop;
  bool has_steps = false;
  std::vector<MachineBlock> blocks{};  // As ControlFlow numbers them.
  std::vector<uint32_t> layout{};
  uint32_t spill_slots = 0;
  SiteTable sites{};

  // With the return address. Even, so that the stack stays aligned.
  uint32_t frame_slots() const { return (spill_slots + 3) & ~1U; }
};

}  // namespace vm::opto
