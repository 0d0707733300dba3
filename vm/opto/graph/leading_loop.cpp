#include "opto/graph/leading_loop.hpp"

#include <algorithm>

#include "opto/graph/guards.hpp"

namespace vm::opto {

std::optional<StraightLoop> StraightLoop::of(LoopView& loop) {
  constexpr float fewest_rounds = 8;
  const LoopBlocks& blocks = loop.blocks;
  const uint32_t block_count = blocks.end - blocks.header->index;
  if (block_count > 2 || blocks.latch()->loop != &blocks || loop.header->most_rounds != 0 ||
      blocks.header->frequency() < fewest_rounds * blocks.preheader()->frequency()) {
    return {};
  }
  std::vector<Node*> body(blocks.header->nodes.begin() + 2, blocks.header->nodes.end());
  std::optional<Counter> counter;
  if (block_count == 2) {
    body.insert(body.end(), blocks.latch()->nodes.begin(), blocks.latch()->nodes.end());
    counter = loop.counter_at(blocks.latch()->head());
  } else {
    for (size_t i = 0; i < body.size() && !counter; i++) counter = loop.counter_at(body[i]);
  }
  return counter ? std::optional(StraightLoop{*counter, std::move(body)}) : std::nullopt;
}

LeadingLoop::LeadingLoop(LoopView& loop, const StraightLoop& shape, int64_t rounds_at_once, Node* allowed)
    : old_phis(phis_of(loop.header)), loop_(loop), shape_(shape) {
  Graph& graph = loop.graph;
  ValueNumbering& values = loop.values;
  const Counter& counter = shape.counter;
  // The counter must be short of this bound. At the end of the ints, it never is.
  const Type ints = Type::any(BasicType::int_);
  const int64_t never = counter.rises() ? ints.low : ints.high;
  const int64_t outward = counter.rises() ? 1 : -1;
  Node* wide = loop.value_of(counter.farthest.plus(outward - (rounds_at_once - 1) * counter.step));
  Node* end = values.constant(BasicType::long_, never);
  if (counter.rises() ? wide->type.low < never : wide->type.high > never)
    wide = values.binary(counter.rises() ? Op::max : Op::min, wide, end);
  Node* bound = values.convert(BasicType::int_, wide);
  if (allowed != nullptr)
    bound = values.select(Condition::equal, allowed, values.integer(0), values.integer(never), bound);
  loop.raise_loads(bound);

  const float entries = loop.blocks.preheader()->frequency();
  header_ = graph.make<LoopNode>(Op::loop, {loop.header->entry()});
  header_->frequency = std::max(loop.header->frequency / static_cast<float>(rounds_at_once), 2 * entries);
  for (Node* old : old_phis) {
    Node* phi = phis_.emplace_back(graph.copy(*old));
    phi->set_input(Node::control_index, header_);
  }
  control = header_;
  start_round(phis_);
  copies_.erase(loop.header->poll());
  control = copy_fixed(loop.header->poll());
  auto* test = graph.make<TestNode>(Op::if_, {control, current(counter.value), bound});
  test->test = {counter.rises() ? Condition::less : Condition::greater};
  control = graph.make_projection(test, ProjectionNode::if_true, header_->frequency);
  exit_ = graph.make_projection(test, ProjectionNode::if_false, entries);
  start_round(phis_);
}

void LeadingLoop::start_round(const std::vector<Node*>& phi_values) {
  copies_.clear();
  for (size_t i = 0; i < old_phis.size(); i++) copies_[old_phis[i]] = phi_values[i];
  copies_[loop_.header] = copies_[loop_.header->poll()] = control;
}

Node* LeadingLoop::current(Node* node) {
  if (node == nullptr) return nullptr;
  if (const auto known = copies_.find(node); known != copies_.end()) return known->second;
  // A fixed node that has no copy has been left out, so the end of the new loop stands for it.
  if (node->has(OpInfo::fixed)) return loop_.is_invariant(node) ? node : control;
  if (!node->describes_frame() && loop_.is_invariant(node)) {
    loop_.raise_loads(node);
    return node;
  }
  Node* copy = loop_.graph.with_inputs(node, [&](Node* input) { return current(input); });
  // The test that guarded it may have no copy.
  if (const std::optional<size_t> guard = guard_index_of(*copy)) {
    Node* place = copy->input(*guard) != nullptr ? copy->input(*guard) : copies_[loop_.header];
    if (place->op != Op::anchor) loop_.values.pin(*copy, place);
  }
  return copies_[node] = copy;
}

Node* LeadingLoop::copy_fixed(Node* node) {
  Node* copy = loop_.graph.copy(*node);
  copy->set_input(Node::control_index, control);
  for (size_t i = Node::control_index + 1; i < node->input_count(); i++) copy->set_input(i, current(node->input(i)));
  if (node->op == Op::check) {
    const TrapNode& trap = *node->as<TestNode>().trap;
    const Position position{copy, current(trap.io()), current(trap.memory())};
    copy->as<TestNode>().trap = loop_.graph.make_trap(position, &current(trap.state())->as<StateNode>(), trap.reason);
  }
  return copy;
}

void LeadingLoop::copy_round() {
  for (Node* node : shape_.body) {
    if (node != shape_.counter.test && node->op != Op::if_) control = copy_fixed(node);
    copies_[node] = control;
  }
  rounds_copied_++;
  std::vector<Node*> next;
  for (size_t i = 0; i < old_phis.size(); i++) {
    Node* phi = old_phis[i];
    const Node* step = phi->is_memory_phi() ? nullptr : loop_.step_of(phi);
    // Each round's induction variable comes straight from the phi, so that the additions form no chain.
    Node* value =
        step != nullptr && step->op == Op::constant
            ? loop_.values.binary(
                  Op::add, phis_[i],
                  loop_.values.constant(phi->kind(),
                                        static_cast<int64_t>(static_cast<uint64_t>(step->type.low) * rounds_copied_)))
            : current(phi->as<PhiNode>().back_edge_value());
    next.push_back(phi->is_memory_phi() ? value : loop_.values.cast(control, value, phi->type));
  }
  start_round(next);
}

void LeadingLoop::close() {
  loop_.graph.add_input(header_, control);
  for (size_t i = 0; i < old_phis.size(); i++) {
    phis_[i]->set_operand(LoopNode::back_edge_index, copies_[old_phis[i]]);
    old_phis[i]->set_operand(LoopNode::entry_index, phis_[i]);
  }
  loop_.header->set_input(LoopNode::entry_index, exit_);
  // The old loop now runs only a few rounds.
  constexpr float rounds_left = 3;
  for (uint32_t index = loop_.blocks.header->index; index < loop_.blocks.end; index++)
    loop_.flow.blocks[index]->head()->frequency = rounds_left * exit_->frequency;
}

}  // namespace vm::opto
