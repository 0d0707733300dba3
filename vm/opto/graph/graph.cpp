#include "opto/graph/graph.hpp"

#include <memory>

namespace vm::opto {
namespace {

// With the limit on a frame's slots, this bounds the time and the memory of a compilation.
constexpr size_t most_nodes = 80'000;

}  // namespace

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
