#include "opto/graph/vector_program.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace vm::opto {

bool assign_vector_registers(std::vector<VectorStep>& steps, std::optional<VectorReduction>& reduction,
                             uint32_t count) {
  std::vector<size_t> last_use(steps.size());
  for (size_t i = 0; i < steps.size(); i++) {
    last_use[i] = steps[i].op == Op::parameter ? steps.size() : i;
    for (const uint8_t input : steps[i].inputs) {
      if (input != VectorStep::none) last_use[input] = std::max(last_use[input], i);
    }
  }
  std::vector<std::optional<size_t>> busy_until(count);
  if (reduction) busy_until[reduction->total = 0] = last_use[reduction->input] = steps.size();
  for (size_t i = 0; i < steps.size(); i++) {
    VectorStep& step = steps[i];
    for (uint8_t& input : step.inputs) {
      if (input != VectorStep::none) input = steps[input].result;
    }
    if (step.op == Op::store) continue;
    const auto free = std::ranges::find_if(busy_until, [&](std::optional<size_t> end) { return end <= i; });
    if (free == busy_until.end()) return false;
    *free = last_use[i];
    step.result = static_cast<uint8_t>(free - busy_until.begin());
  }
  if (reduction) reduction->input = steps[reduction->input].result;
  return true;
}

std::string describe_vector_loop(const VectorLoopNode& loop) {
  const auto name_of_op = [](Op op) { return op_table[static_cast<size_t>(op)].name; };
  std::string text = format("{} lanes{}:", loop.lanes, loop.descends ? ", descending" : "");
  for (const VectorStep& step : loop.steps) {
    if (step.result != VectorStep::none) text += format(" v{} =", unsigned{step.result});
    text += format(" {} {}", step.op == Op::phi ? "round" : name_of_op(step.op), java_name(step.type));
    if (step.op == Op::parameter) text += format(" #{}", unsigned{step.source});
    if (step.op == Op::load || step.op == Op::ordered_load || step.op == Op::store) {
      const VectorStream& stream = loop.streams[step.source];
      text += format(" #{}[#{}]", unsigned{stream.array}, unsigned{stream.first_index});
    }
    for (const uint8_t input : step.inputs) {
      if (input != VectorStep::none) text += format(" v{}", unsigned{input});
    }
    text += ';';
  }
  if (loop.reduction) text += format(" {} all v{};", name_of_op(loop.reduction->op), unsigned{loop.reduction->input});
  return text;
}

}  // namespace vm::opto
