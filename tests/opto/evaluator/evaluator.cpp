// Control, and the order in which values are computed.
#include "opto/evaluator/evaluator.hpp"

#include "opto/evaluator/fault.hpp"
#include "opto/evaluator/values.hpp"
#include "runtime/exceptions.hpp"

namespace vm::opto {
namespace {

bool floats(const Node& node) { return node.has(OpInfo::pure) || node.op == Op::load; }

const Node* projection_of(const Node& branch, uint32_t index) {
  for (const Edge& use : branch.uses()) {
    if (use.user->op == Op::projection && use.user->as<ProjectionNode>().index == index) return use.user;
  }
  throw EvaluationFault(branch, format("it has no projection {}", index));
}

}  // namespace

Value Evaluator::run(const Method& method, std::span<const Value> arguments) {
  std::vector<Value> slots;
  auto argument = arguments.begin();
  if (!method.flags().is_static()) slots.push_back(*argument++);
  for (const std::string_view parameter : method.signature().parameters())
    slots.insert(slots.end(), slots_of(basic_type_of(parameter[0])), *argument++);
  return run(slots);
}

Value Evaluator::run(std::span<const Value> slots) {
  define(*graph_.start(), {.memory = memory_.latest()});
  for (const Node* node : graph_.nodes()) {
    if (node->is_removed) continue;
    if (node->op == Op::parameter) define(*node, {slots[node->as<ParameterNode>().slot]});
    if (node->input_count() == 0) compute_if_ready(*node);
  }
  for (const Node* node = graph_.start(); node != nullptr;) {
    check_loads_due_at(*node);
    const Node* next = next_after(*node);
    if (next->is_merge()) enter_merge(*next, *node);
    node = next->is_merge() ? next : step(*next);
  }
  return returned_;
}

const Node* Evaluator::next_after(const Node& node) {
  switch (node.op) {
    case Op::if_: {
      const bool holds = passes(node.as<TestNode>().test, node.left()->kind(), operand(node, 0), operand(node, 1));
      return projection_of(node, holds ? ProjectionNode::if_true : ProjectionNode::if_false);
    }
    case Op::switch_: return projection_of(node, node.as<SwitchNode>().projection_for(operand(node, 0).as<int32_t>()));
    case Op::never_branch: return projection_of(node, ProjectionNode::always);
    case Op::call:
      if (!node.as<CallNode>().has_handler) break;
      return projection_of(node, thrown_ ? ProjectionNode::thrown : ProjectionNode::returned);
    default: break;
  }
  if (node.successor() == nullptr) throw EvaluationFault(node, "control ends in it");
  return node.successor();
}

// Runs a fixed node. Returns it, or null once the method has ended.
const Node* Evaluator::step(const Node& node) {
  if (node.has(OpInfo::ordered)) memory_.require_current(node, result_of(node, node.io()).memory, "I/O state");
  Result result;
  switch (node.op) {
    case Op::projection:
    case Op::if_:
    case Op::switch_:
    case Op::never_branch: break;
    case Op::check: {
      const auto& check = node.as<TestNode>();
      if (!passes(check.test, node.left()->kind(), operand(node, 0), operand(node, 1))) return step(*check.trap);
      if (--patience_.checks == 0) return leave(*check.trap);
      break;
    }
    case Op::trap: trap = {node.state(), node.as<TrapNode>().reason}; return leave(node);
    case Op::halt: throw EvaluationFault(node, "control has reached it");
    case Op::return_:
    case Op::rethrow:
      memory_.commit(node, memory_of(node));
      if (node.op == Op::rethrow) throw_exception(operand(node, 0).handle());
      if (node.operand_count() != 0) returned_ = operand(node, 0);
      return nullptr;
    case Op::poll:
      if (!replacement_ || node.state()->caller() != nullptr || --polls_left_ != 0) break;
      returned_ = replacement_(frames_at(node).front());
      return nullptr;
    case Op::caught: result.value = std::exchange(thrown_, {}); break;
    default: result = run_effect(node);
  }
  if (node.has(OpInfo::stateful) && node.op != Op::raw_access) {
    const bool is_unhandled = thrown_ && !(node.op == Op::call && node.as<CallNode>().has_handler);
    if (is_unhandled) trap = {node.state(), TrapReason::exception};
    if (is_unhandled || --patience_.safepoints == 0) return leave(node, result.value, thrown_);
  }
  result.has_value = !thrown_ || node.op != Op::call;
  define(node, result);
  return &node;
}

// A back edge ends an iteration, so all that the iteration computed loses its value.
void Evaluator::enter_merge(const Node& merge, const Node& predecessor) {
  size_t edge = 0;
  while (merge.input(edge) != &predecessor) edge++;
  std::vector<std::pair<const Node*, Result>> phis;
  for (const Node* phi : phis_of(&merge)) phis.emplace_back(phi, result_of(*phi, phi->operand(edge)));
  for (; results_[merge.id]; trail_.pop_back()) results_[trail_.back()->id].reset();
  define(merge, {});
  for (const auto& [phi, result] : phis) define(*phi, result);
}

void Evaluator::define(const Node& node, Result result) {
  if (result.has_value && node.kind() != BasicType::void_ && !is_of_type(result.value, node.type))
    throw EvaluationFault(node, format("its value is outside its type, {}", node.type.to_string()));
  results_[node.id] = result;
  trail_.push_back(&node);
  for (const Edge& use : node.uses()) compute_if_ready(*use.user);
}

// A load's control input says how late it may run, so the load does not wait for it.
void Evaluator::compute_if_ready(const Node& node) {
  if (!floats(node) || results_[node.id]) return;
  for (size_t i = node.op == Op::load ? Node::control_index + 1 : 0; i < node.input_count(); i++) {
    if (node.input(i) != nullptr && !results_[node.input(i)->id]) return;
  }
  for (size_t i = 0; i < node.operand_count(); i++) {
    if (node.operand(i) != nullptr && !results_[node.operand(i)->id]->has_value) return;
  }
  if (node.op == Op::load) return define(node, {memory_.read(node, memory_of(node), place_of(node.as<AccessNode>()))});
  std::array<Value, 4> operands;
  for (size_t i = 0; i < node.operand_count(); i++) operands.at(i) = operand(node, i);
  define(node, {compute(node, operands)});
}

// Code motion may also put a load as late as its control input, so its place must still hold the same value there.
void Evaluator::check_loads_due_at(const Node& control) {
  for (const Edge& use : control.uses()) {
    const Node& load = *use.user;
    if (load.op != Op::load || use.index() != Node::control_index) continue;
    memory_.require_current(load, memory_of(load), "memory");
    if (!are_same(result_of(control, &load).value,
                  memory_.read(load, memory_.latest(), place_of(load.as<AccessNode>()))))
      throw EvaluationFault(load, "it misses a store that comes before its control");
  }
}

const Evaluator::Result& Evaluator::result_of(const Node& user, const Node* input) const {
  if (input == nullptr) throw EvaluationFault(user, "an input is missing");
  if (!results_[input->id])
    throw EvaluationFault(user,
                          format("it needs {} {}, which has no value on this path", input->info().name, input->id));
  return *results_[input->id];
}

Value Evaluator::operand(const Node& node, size_t index) const {
  const Result& result = result_of(node, node.operand(index));
  if (!result.has_value) throw EvaluationFault(node, "it uses the result of a call that has thrown");
  return result.value;
}

// Brings the real heap up to date too, unless the node has just done so.
std::vector<FrameValues> Evaluator::frames_at(const Node& node) {
  if (node.op != Op::call && node.op != Op::lock) memory_.commit(node, memory_of(node));
  make_virtual_objects(node);
  std::vector<FrameValues> frames;
  for (const StateNode* state = node.state(); state != nullptr; state = state->caller()) {
    FrameValues& frame = frames.emplace_back(FrameValues{state, std::vector<Value>(state->operand_count())});
    for (size_t i = 0; i < state->operand_count(); i++) {
      if (state->operand(i) != nullptr) frame.slots[i] = operand(*state, i);
    }
  }
  return frames;
}

// Deoptimises at a node that has just run, with what it gave or threw.
const Node* Evaluator::leave(const Node& node, Value result, Handle exception) {
  std::vector<FrameValues> frames = frames_at(node);
  returned_ = finish_in_interpreter(frames, result, exception);
  return nullptr;
}

}  // namespace vm::opto
