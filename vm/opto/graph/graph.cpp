#include "opto/graph/graph.hpp"

#include <memory>

#include "base/fatal.hpp"

namespace vm::opto {

std::vector<Node*> phis_of(const Node* region) {
  std::vector<Node*> phis;
  for (const Edge& use : region->uses()) {
    if (use.user->op == Op::phi) phis.push_back(use.user);
  }
  return phis;
}

Graph::Graph() {
  root_ = make<RootNode>(Op::root, {nullptr});
  root_->set_input(0, root_);
  start_ = make(Op::start, {root_});
  start_->frequency = 1;
  frame_pointer_ = make(Op::frame_pointer, {start_});
  return_address_ = make(Op::return_address, {start_});
}

std::span<Edge> Graph::new_edges(size_t count) {
  auto* edges = static_cast<Edge*>(arena_.allocate(count * sizeof(Edge) + 1, alignof(Edge)));
  std::uninitialized_default_construct_n(edges, count);
  return {edges, count};
}

void Graph::adopt(Node* node, Op op, Inputs inputs, const Type& type) {
  if (nodes_.size() == most_nodes) throw Refusal{"its graph is too large"};
  node->op = op;
  node->id = size();
  node->type = type;
  node->inputs_ = new_edges(node->capacity_ = inputs.size());
  for (size_t i = 0; i < inputs.size(); i++) node->set_input(i, inputs[i]);
  nodes_.push_back(node);
}

template <typename Derived>
Node* Graph::copy_as(const Node& node) {
  Node* copy = new (arena_.allocate(sizeof(Derived), alignof(Derived))) Derived(node.as<Derived>());
  copy->first_use_ = nullptr;
  std::vector<Node*> inputs(node.input_count());
  for (size_t i = 0; i < inputs.size(); i++) inputs[i] = node.input(i);
  adopt(copy, node.op, inputs, node.type);
  return copy;
}

Node* Graph::copy(const Node& node) {
  switch (node.op) {
    case Op::check: return copy_as<TestNode>(node);
    case Op::poll: return copy_as<PollNode>(node);
    case Op::store:
    case Op::ordered_load:
    case Op::load: return copy_as<AccessNode>(node);
    case Op::raw_access: return copy_as<RawAccessNode>(node);
    case Op::keep_alive: break;
    case Op::phi: return copy_as<PhiNode>(node);
    case Op::state: return copy_as<StateNode>(node);
    case Op::object_state: return copy_as<ObjectStateNode>(node);
    case Op::word_at: return copy_as<WordNode>(node);
    case Op::convert: return copy_as<ConvertNode>(node);
    case Op::compare: return copy_as<CompareNode>(node);
    case Op::round: return copy_as<RoundNode>(node);
    case Op::select: return copy_as<SelectNode>(node);
    default: guarantee(node.has(OpInfo::pure), "a pass has copied a kind of node that cannot be copied");
  }
  return copy_as<Node>(node);
}

void Graph::add_input(Node* node, Node* value) {
  const size_t count = node->input_count();
  if (count == node->capacity_) {
    std::vector<Node*> values(count);
    for (size_t i = 0; i < count; i++) {
      values[i] = node->input(i);
      node->set_input(i, nullptr);
    }
    node->inputs_ = new_edges(node->capacity_ = 2 * count + 1);
    for (size_t i = 0; i < count; i++) node->set_input(i, values[i]);
  }
  node->inputs_ = {node->inputs_.data(), count + 1};
  node->set_input(count, value);
}

Node* Graph::make_parameter(uint32_t slot, const Type& type) {
  auto* parameter = make<ParameterNode>(Op::parameter, {start_}, type);
  parameter->slot = slot;
  return parameter;
}

Node* Graph::make_projection(Node* branch, uint32_t index, float frequency) {
  auto* projection = make<ProjectionNode>(Op::projection, {branch});
  projection->index = index;
  projection->frequency = frequency;
  return projection;
}

void Graph::make_exit(Op op, Position at, Inputs operands) {
  const auto leading = {at.control, at.io, at.memory, frame_pointer_, return_address_};
  ExitNode* exit = op == Op::halt ? make<HaltNode>(op, leading) : make<ExitNode>(op, leading);
  for (Node* operand : operands) add_input(exit, operand);
  add_input(root_, exit);
}

TrapNode* Graph::make_trap(Position at, StateNode* state, TrapReason reason) {
  auto* trap = make<TrapNode>(Op::trap, {at.control, at.io, at.memory, state});
  trap->reason = reason;
  make_halt({trap, at.io, at.memory});
  return trap;
}

TestNode* Graph::make_check(Position at, Test test, Node* left, Node* right, StateNode* state, TrapReason reason) {
  auto* check = make<TestNode>(Op::check, {at.control, left, right});
  check->test = test;
  check->trap = make_trap({check, at.io, at.memory}, state, reason);
  return check;
}

void Graph::replace(Node* node, Node* replacement) {
  for (Edge& use : node->uses()) use.user->set_input(use.index(), replacement);
  remove(node);
}

void Graph::remove(Node* node) {
  for (size_t i = 0; i < node->input_count(); i++) node->set_input(i, nullptr);
  node->is_removed = true;
}

void Graph::splice_out(Node* effect, Node* value) {
  for (Edge& use : effect->uses()) {
    const Node& user = *use.user;
    const size_t index = use.index();
    Node* stand_in = value;
    if (user.is_merge() || (index == Node::control_index && user.info().first_operand != 0)) {
      stand_in = effect->control();
    } else if (user.is_memory_phi() || index < user.info().first_operand) {
      stand_in = effect->memory();
    }
    use.user->set_input(index, stand_in);
  }
  remove(effect);
}

void Graph::discard(Node* node) {
  remove(node);
  if (nodes_.back() == node) nodes_.pop_back();
}

void Graph::bypass(Node* test) {
  Node* branch = test->op == Op::check ? test : test->control();
  if (test->op == Op::check) {
    TrapNode* trap = test->as<TestNode>().trap;
    remove(trap->successor());
    remove(trap);
  }
  replace(test, branch->control());
  if (branch != test) remove(branch);
}

void Graph::dissolve(Node* region) {
  for (Node* phi : phis_of(region)) replace(phi, phi->operand(0));
  PollNode* poll = region->op == Op::loop ? region->as<LoopNode>().poll() : nullptr;
  if (poll != nullptr && !poll->tests_countdown) replace(poll, region);
  replace(region, region->input(0));
}

void Graph::mark_from(Node* node, std::vector<bool>& is_live) const {
  is_live.resize(size());
  is_live[node->id] = true;
  for (std::vector<Node*> unvisited{node}; !unvisited.empty();) {
    const Node* next = unvisited.back();
    unvisited.pop_back();
    for (const Edge& edge : next->inputs_) {
      if (edge.value == nullptr || is_live[edge.value->id]) continue;
      is_live[edge.value->id] = true;
      unvisited.push_back(edge.value);
    }
  }
}

// Puts a never_branch after the loop's poll. Returns the halt on the side that is never taken.
Node* Graph::add_false_exit(Node* loop) {
  Node* poll = loop->as<LoopNode>().poll();
  Node* next = poll->successor();
  Node* branch = make(Op::never_branch, {poll});
  Node* onward = make_projection(branch, ProjectionNode::always, loop->frequency);
  for (size_t i = 0; i < (next->is_merge() ? next->input_count() : 1); i++) {
    if (next->input(i) == poll) next->set_input(i, onward);
  }
  make_halt({make_projection(branch, ProjectionNode::never, 0), poll->io(), poll->memory()});
  return root_->input(root_->input_count() - 1);
}

void Graph::sweep() {
  for (size_t i = root_->input_count(); i-- != 0;) {
    if (root_->input(i)->is_removed) root_->remove_input(i);
  }
  std::vector<bool> is_live;
  mark_from(root_, is_live);
  for (uint32_t id = size(); id-- != 0;) {
    Node* node = nodes_[id];
    if (node->op == Op::loop && !node->is_removed && !is_live[id]) mark_from(add_false_exit(node), is_live);
  }
  for (Node* node : nodes_) {
    if (!node->is_removed && !is_live[node->id] && node->op != Op::parameter) remove(node);
  }
}

}  // namespace vm::opto
