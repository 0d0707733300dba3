#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "opto/graph/node.hpp"

// The body of a vector_loop: what one round of a loop does, as steps that each work on several rounds, its lanes.
// It names no instruction of any machine.
namespace vm::opto {

struct VectorStep {
  static constexpr uint8_t none = 255;

  // A step is one of the graph's arithmetic operations, a convert, a reinterpret, a select, or else:
  //   parameter     an operand of the node, in every lane. These come first, and run once.
  //   phi           the number of the lane's round, counting from 0
  //   load, store   the round's element of a stream. A store's value is its first input.
  //   ordered_load  the first element of a stream, in every lane
  Op op{};
  BasicType type{};  // Of the lanes of its result, or of a store's value.
  BasicType from{};  // Of the elements of a stream, the operand of a conversion, or what a select compares.
  Condition condition{};
  uint8_t source = 0;  // The operand of a parameter, or a stream.
  // These are numbers of steps until registers are assigned.
  std::array<uint8_t, 4> inputs{none, none, none, none};
  uint8_t result = none;
};

// The elements of an array from some index on. Both are operands of the node.
struct VectorStream {
  uint8_t array;
  uint8_t first_index;
  BasicType element;
};

// Combines one step's results from all rounds, by an operation whose order does not matter.
struct VectorReduction {
  Op op;
  BasicType type;
  uint8_t input;
  uint8_t total = VectorStep::none;  // A register.
};

// Runs its first operand's number of rounds, which is a positive multiple of `lanes`. Its value is its reduction's.
class VectorLoopNode : public Node {
 public:
  static constexpr size_t rounds_operand = 0;

  uint32_t lanes = 0;
  bool descends = false;  // Each round takes the element before the last one's.
  std::span<const VectorStep> steps;
  std::span<const VectorStream> streams;
  std::optional<VectorReduction> reduction;
};

// What a machine offers a vector_loop. No bytes means no vectors.
struct VectorUnit {
  uint32_t bytes = 0;
  uint32_t registers = 0;
  uint32_t streams = 0;
};

// Turns numbers of steps into registers. A result may share one with an input. False if there are too few.
bool assign_vector_registers(std::vector<VectorStep>& steps, std::optional<VectorReduction>& reduction, uint32_t count);

// "8 lanes: v0 = load int[] #1; ..."
std::string describe_vector_loop(const VectorLoopNode& loop);

}  // namespace vm::opto
