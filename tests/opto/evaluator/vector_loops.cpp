// Runs a vector_loop as a machine does: each step for all lanes, before the next step.
#include <array>

#include "opto/evaluator/evaluator.hpp"
#include "opto/evaluator/fault.hpp"
#include "opto/evaluator/values.hpp"
#include "opto/graph/vector_program.hpp"

namespace vm::opto {
namespace {

using Lanes = std::vector<Value>;

Value compute_lane(const VectorStep& step, const std::array<Value, 4>& inputs) {
  switch (step.op) {
    case Op::reinterpret: return inputs[0];
    case Op::convert: return convert_number(step.from, step.type, inputs[0]);
    case Op::fused_multiply_add: return fuse(step.type, inputs[0], inputs[1], inputs[2]);
    case Op::select: return passes({step.condition}, step.from, inputs[0], inputs[1]) ? inputs[2] : inputs[3];
    default: return compute_number(step.op, stack_type_of(step.type), inputs[0], inputs[1]);
  }
}

}  // namespace

Evaluator::Result Evaluator::run_vector_loop(const VectorLoopNode& loop) {
  const auto rounds = operand(loop, VectorLoopNode::rounds_operand).as<int32_t>();
  if (rounds <= 0 || rounds % loop.lanes != 0) throw EvaluationFault(loop, "its rounds do not fill its lanes");
  const auto place = [&](const VectorStep& step, int64_t round) {
    const VectorStream& stream = loop.streams[step.source];
    const Handle array = non_null(loop, operand(loop, stream.array));
    const int64_t index = operand(loop, stream.first_index).as<int32_t>() + (loop.descends ? -round : round);
    if (index < 0 || (index + 1) * size_of(stream.element) > int64_t{array.length()} << array.klass()->element_shift)
      throw EvaluationFault(loop, "it reaches outside an array");
    return HeapPlace{array, Object::elements_offset + static_cast<uint64_t>(index) * size_of(stream.element),
                     stream.element};
  };
  const MemoryState* memory = memory_of(loop);
  std::vector<Lanes> registers(VectorStep::none + 1, Lanes(loop.lanes));
  std::optional<Value> total;
  for (int32_t first = 0; first < rounds; first += static_cast<int32_t>(loop.lanes)) {
    for (const VectorStep& step : loop.steps) {
      if (step.op == Op::parameter && first != 0) continue;
      Lanes results;
      for (uint32_t lane = 0; lane < loop.lanes; lane++) {
        std::array<Value, 4> inputs;
        std::ranges::transform(step.inputs, inputs.begin(), [&](uint8_t input) { return registers[input][lane]; });
        const int32_t round = first + static_cast<int32_t>(lane);
        Value value;
        switch (step.op) {
          case Op::parameter: value = operand(loop, step.source); break;
          case Op::phi: value = round; break;
          case Op::load: value = memory_.read(loop, memory, place(step, round)); break;
          case Op::ordered_load: value = memory_.read(loop, memory, place(step, 0)); break;
          case Op::store: memory = memory_.write(memory, place(step, round), inputs[0]); break;
          default: value = compute_lane(step, inputs);
        }
        results.push_back(value_of(value.bits(), step.type));
      }
      if (step.op != Op::store) registers[step.result] = results;
    }
    for (const Value part : loop.reduction ? registers[loop.reduction->input] : Lanes())
      total = total ? compute_number(loop.reduction->op, loop.reduction->type, *total, part) : part;
  }
  return {total.value_or(Value()), memory};
}

}  // namespace vm::opto
