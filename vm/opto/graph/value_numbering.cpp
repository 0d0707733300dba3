#include "opto/graph/value_numbering.hpp"

#include <utility>

#include "opto/graph/guards.hpp"
#include "opto/graph/typing.hpp"

namespace vm::opto {
namespace {

// What tells a pure node from another of its kind that has the same inputs and type.
int64_t attribute_of(const Node* node) {
  switch (node->op) {
    case Op::convert: return static_cast<int64_t>(node->as<ConvertNode>().to);
    case Op::compare: return node->as<CompareNode>().if_unordered;
    case Op::word_at: return node->as<WordNode>().displacement;
    case Op::round: return static_cast<int64_t>(node->as<RoundNode>().toward);
    case Op::select: return static_cast<int64_t>(node->as<SelectNode>().condition);
    default: return 0;
  }
}

size_t hash_of(const Node* node) {
  constexpr uint64_t spread = 0x9e3779b97f4a7c15;
  uint64_t hash = static_cast<uint64_t>(node->op) + attribute_of(node) * spread;
  if (node->op == Op::constant) hash += node->type.low + reinterpret_cast<uintptr_t>(node->type.object);
  for (size_t i = 0; i < node->input_count(); i++) hash = hash * spread + reinterpret_cast<uintptr_t>(node->input(i));
  return hash * spread >> 32;
}

bool are_alike(const Node* first, const Node* second) {
  if (first->op != second->op || first->is_removed || attribute_of(first) != attribute_of(second) ||
      first->kind() != second->kind()) {
    return false;
  }
  for (size_t i = 0; i < first->input_count(); i++) {
    if (first->input(i) != second->input(i)) return false;
  }
  return (first->op != Op::constant && first->op != Op::cast) || first->type == second->type;
}

// A phi is redundant if all its operands are one value, or the phi itself. Returns that value, or null.
Node* sole_value_of(const Node* phi) {
  Node* sole = nullptr;
  for (size_t i = 0; i < phi->operand_count(); i++) {
    Node* value = phi->operand(i);
    if (value->uncast() == phi || value == sole) continue;
    if (sole != nullptr) return nullptr;
    sole = value;
  }
  return sole;
}

}  // namespace

Node* ValueNumbering::constant(const Type& type) { return intern(graph_.make(Op::constant, {}, type)); }

Node* ValueNumbering::constant(BasicType kind, int64_t bits) {
  return constant(Type::constant(kind, size_of(kind) == 4 ? static_cast<int32_t>(bits) : bits));
}

Node* ValueNumbering::value(Op op, BasicType kind, std::initializer_list<Node*> inputs) {
  return intern(graph_.make(op, inputs, Type::any(kind)));
}

Node* ValueNumbering::convert(BasicType to, Node* from) {
  auto* node = graph_.make<ConvertNode>(Op::convert, {from}, Type::any(stack_type_of(to)));
  node->to = to;
  return intern(node);
}

Node* ValueNumbering::compare(Node* left, Node* right, int32_t if_unordered) {
  auto* node = graph_.make<CompareNode>(Op::compare, {left, right}, Type::any(BasicType::int_));
  node->if_unordered = if_unordered;
  return intern(node);
}

Node* ValueNumbering::select(Condition condition, Node* left, Node* right, Node* if_true, Node* if_false) {
  auto* node =
      graph_.make<SelectNode>(Op::select, {left, right, if_true, if_false}, meet(if_true->type, if_false->type));
  node->condition = condition;
  return intern(node);
}

Node* ValueNumbering::round(RoundNode::Toward toward, Node* value) {
  auto* node = graph_.make<RoundNode>(Op::round, {value}, Type::any(value->kind()));
  node->toward = toward;
  return intern(node);
}

Node* ValueNumbering::word_at(Node* address, int32_t displacement, BasicType kind) {
  auto* node = graph_.make<WordNode>(Op::word_at, {address}, Type::any(kind));
  node->displacement = displacement;
  return intern(node);
}

Node* ValueNumbering::value_after(const AccessNode& store) {
  const bool truncates = size_of(store.stored_type) < 4 && store.stored_type != BasicType::boolean;
  return truncates ? convert(store.stored_type, store.stored_value()) : store.stored_value();
}

Node* ValueNumbering::cast(Node* control, Node* from, const Type& type) {
  if (from->type.implies(type)) return from;
  Node* node = graph_.make(Op::cast, {nullptr, from}, type);
  pin(*node, control);
  return intern(node);
}

Node* ValueNumbering::division(Op op, Node* control, Node* left, Node* right) {
  Node* node = graph_.make(op, {nullptr, left, right}, Type::any(left->kind()));
  pin(*node, control);
  return intern(node);
}

void ValueNumbering::pin(Node& node, Node* control) {
  Node* guard = nullptr;
  if (!is_safe_after(nullptr, node))
    guard = is_safe_after(control, node) ? control : value(Op::anchor, BasicType::void_, {control});
  node.set_input(*guard_index_of(node), guard);
}

void ValueNumbering::repin(const Node* test, Node* stand_in) {
  for (Node* node : guarded_by(test)) {
    pin(*node, stand_in);
    worklist_.push_back(node);
  }
}

void ValueNumbering::remove_test(Node* test, Node* stand_in) {
  repin(test, stand_in);
  graph_.bypass(test);
}

void ValueNumbering::settle_test(TestNode& test, bool outcome, Node* stand_in) {
  if (test.op == Op::check && outcome) return remove_test(&test, stand_in);
  const uint32_t taken = outcome ? ProjectionNode::if_true : ProjectionNode::if_false;
  for (const Edge& use : test.uses()) {
    if (use.user->op == Op::projection && use.user->as<ProjectionNode>().index == taken) repin(use.user, stand_in);
  }
  test.test = {outcome ? Condition::equal : Condition::not_equal};
  test.set_operand(0, integer(0));
  test.set_operand(1, integer(0));
}

Node* ValueNumbering::intern(Node* node) {
  Node* best = simplest(node);
  if (best != node) graph_.discard(node);
  return best;
}

Node* ValueNumbering::simplest(Node* node) {
  if (node->op == Op::phi) {
    Node* sole = sole_value_of(node);
    return sole != nullptr ? sole : node;
  }
  if (!node->has(OpInfo::pure)) return node;
  if (node->operand_count() != 0) {
    node->type = infer_type(*node, node->left()->type, node->right()->type);
    if (node->type.is_constant()) return constant(node->type);
    if (Node* simpler = rewrite(node)) return simpler;
  }
  return find_or_add(node);
}

Node* ValueNumbering::find_or_add(Node* node) {
  if (2 * entries_ > table_.size()) grow_table();
  const size_t hash = hash_of(node);
  for (size_t index = hash;; index++) {
    Entry& entry = table_[index & (table_.size() - 1)];
    if (entry.node == nullptr) {
      entries_++;
      entry = {node, hash};
      return node;
    }
    if (entry.hash == hash && are_alike(entry.node, node)) return entry.node;
  }
}

void ValueNumbering::grow_table() {
  entries_ = 0;
  for (const Entry& entry : std::exchange(table_, std::vector<Entry>(2 * table_.size()))) {
    if (entry.node == nullptr || entry.node->is_removed) continue;
    size_t index = entry.hash;
    while (table_[index & (table_.size() - 1)].node != nullptr) index++;
    table_[index & (table_.size() - 1)] = entry;
    entries_++;
  }
}

void ValueNumbering::revisit_users(const Node* node) {
  for (const Edge& use : node->uses()) {
    if (use.user->has(OpInfo::pure) || use.user->op == Op::phi) worklist_.push_back(use.user);
  }
}

void ValueNumbering::drain() {
  while (!worklist_.empty()) {
    Node* node = worklist_.back();
    worklist_.pop_back();
    if (node->is_removed) continue;
    Node* best = simplest(node);
    if (best == node) continue;
    revisit_users(node);
    graph_.replace(node, best);
  }
}

void ValueNumbering::run() {
  worklist_.assign(graph_.nodes().rbegin(), graph_.nodes().rend());
  drain();
  graph_.sweep();
}

void ValueNumbering::replace(Node* node, Node* replacement) {
  revisit_users(node);
  graph_.replace(node, replacement);
  drain();
}

}  // namespace vm::opto
