#include "opto/graph/guards.hpp"

#include "base/memory/low_memory.hpp"

namespace vm::opto {
namespace {

bool are_same_value(Node* first, Node* second) { return first->uncast() == second->uncast(); }

Type type_after(const std::optional<PassedTest>& passed, Node* value) {
  if (!passed) return value->type;
  const auto [test, left, right] = *passed;
  if (are_same_value(left, value)) return narrowed(value->type, test, right->type);
  const bool tests_class = left->op == Op::class_of && are_same_value(left->operand(0), value) &&
                           test.condition == Condition::equal && right->type.is_constant();
  return tests_class ? join(value->type, Type::exactly(from_low<Klass>(static_cast<LowAddress>(right->type.low))))
                     : value->type;
}

bool is_not_zero(const std::optional<PassedTest>& passed, Node* divisor) {
  const Type type = type_after(passed, divisor);
  return type.low > 0 || type.high < 0 ||
         (passed && passed->test.condition == Condition::not_equal && are_same_value(passed->left, divisor) &&
          passed->right->type.is(0));
}

bool is_length_of(Node* value, Node* array) {
  if (array->uncast()->op == Op::new_array && are_same_value(array->uncast()->as<AllocationNode>().length(), value))
    return true;
  return value->uncast()->op == Op::length_of && are_same_value(value->uncast()->operand(0), array);
}

bool is_in_bounds(const std::optional<PassedTest>& passed, Node* array, Node* index) {
  const Type type = type_after(passed, index);
  if (type.low >= 0 && type.high < array->type.low) return true;
  if (!passed || !are_same_value(passed->left, index) || !is_length_of(passed->right, array)) return false;
  return passed->test.condition == Condition::below || (passed->test.condition == Condition::less && type.low >= 0);
}

}  // namespace

std::optional<size_t> guard_index_of(const Node& node) {
  if (node.op == Op::load) return AccessNode::load_guard_index;
  return node.op == Op::cast || node.op == Op::div || node.op == Op::rem ? std::optional(Node::control_index)
                                                                         : std::nullopt;
}

std::vector<Node*> guarded_by(const Node* guard) {
  std::vector<Node*> guarded;
  for (const Edge& use : guard->uses()) {
    if (guard_index_of(*use.user) == use.index()) guarded.push_back(use.user);
  }
  return guarded;
}

std::optional<PassedTest> test_passed_at(const Node* control) {
  const Node* branch = control->op == Op::projection ? control->control() : control;
  if (branch->op != (branch == control ? Op::check : Op::if_)) return {};
  const Test test = branch->as<TestNode>().test;
  const bool has_held = branch == control || control->as<ProjectionNode>().index == ProjectionNode::if_true;
  return PassedTest{has_held ? test : test.negated(), branch->left(), branch->right()};
}

bool is_safe_after(const Node* control, const Node& node) {
  const std::optional<PassedTest> passed = control != nullptr ? test_passed_at(control) : std::nullopt;
  // Code after a test that cannot pass is unreachable.
  if (passed && decide(passed->test, passed->left->type, passed->right->type) == false) return true;
  if (node.op == Op::cast) return type_after(passed, node.operand(0)).implies(join(node.operand(0)->type, node.type));
  if (node.op != Op::load) return is_floating(node.kind()) || is_not_zero(passed, node.right());
  const auto& load = node.as<AccessNode>();
  if (load.index() == nullptr) return true;
  // An array's length says nothing of a wider access.
  return load.stored_type == element_type_of(load.alias) && is_in_bounds(passed, load.base(), load.index());
}

}  // namespace vm::opto
