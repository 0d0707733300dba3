// Walks the dominator tree with what the tests on the way have shown.
#include <unordered_map>

#include "opto/control_flow.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

// Sets of outcomes: how two values may compare with a sign, without one, and in a type test.
enum Outcomes : uint8_t { less = 1, same = 2, greater = 4, below = 8, not_below = 16, fitting = 32, unfitting = 64 };
constexpr uint8_t all_outcomes = 127;

uint8_t ruled_out_by(Test test) {
  constexpr uint8_t by_condition[] = {less | greater | below, same, same | greater, less, less | same, greater,
                                      same | not_below,       below};
  if (test.is_type_test) return test.condition == Condition::equal ? unfitting : fitting;
  return by_condition[static_cast<size_t>(test.condition)];
}

// What is known of the integer or reference `left`, given that it passes the test against something of type `right`.
Type narrowed(Type left, Condition condition, const Type& right) {
  if (left.is_reference()) return condition == Condition::not_equal && right.is_null() ? left.non_null() : left;
  Type bound = left;
  switch (condition) {
    case Condition::equal: return join(right, left);
    case Condition::less: bound.high = right.high - (right.high > left.low ? 1 : 0); break;
    case Condition::less_equal: bound.high = right.high; break;
    case Condition::greater: bound.low = right.low + (right.low < left.high ? 1 : 0); break;
    case Condition::greater_equal: bound.low = right.low; break;
    case Condition::below:
      if (right.low >= 0) bound = Type::range(left.kind, 0, right.high - 1);
      break;
    default: break;
  }
  return join(bound, left);
}

class CheckRemover {
 public:
  CheckRemover(Graph& graph, ValueNumbering& values) : graph_(graph), values_(values), flow_(graph) {}

  void run() { visit(flow_.blocks.front()); }

 private:
  void visit(const BasicBlock* block) {
    const size_t mark = undo_.size();
    if (Node* head = block->head(); head->op == Op::projection && head->control()->op == Op::if_) {
      const auto& branch = head->control()->as<TestNode>();
      learn(head->detail == 0 ? branch.test : branch.test.negated(), branch, head);
    }
    for (Node* node : block->nodes) {
      if (node->op == Op::check || node->op == Op::if_) visit(node->as<TestNode>());
    }
    for (const BasicBlock* child : block->dominated) visit(child);
    for (; undo_.size() > mark; undo_.pop_back()) *undo_.back().first = undo_.back().second;
  }

  // Of a pair of values, or of one alone.
  struct Knowledge {
    uint8_t outcomes = all_outcomes;
    std::optional<Type> type;
    Node* source = nullptr;  // The latest test that added to it.
  };

  Knowledge& knowledge_of(Node* left, Node* right = nullptr) {
    return known_[uint64_t{left->uncast()->id} << 32 | (right != nullptr ? right->uncast()->id : 0)];
  }

  Type type_of(Node* value) {
    if (value->op == Op::constant) return value->type;
    const std::optional<Type>& known = knowledge_of(value).type;
    return known ? join(*known, value->type) : value->type;
  }

  Knowledge& change(Knowledge& knowledge, Node* source) {
    undo_.emplace_back(&knowledge, knowledge);
    knowledge.source = source;
    return knowledge;
  }

  void learn_of(Node* value, const Type& type, Node* source) {
    if (value->op != Op::constant) change(knowledge_of(value), source).type = type;
  }

  void learn(Test test, const TestNode& node, Node* source) {
    Node* left = node.operand(0);
    Node* right = node.operand(1);
    if (is_floating(left->kind())) return;
    change(knowledge_of(left, right), source).outcomes &= ~ruled_out_by(test);
    if (test.is_type_test) return;
    const Type right_type = type_of(right);
    learn_of(left, narrowed(type_of(left), test.condition, right_type), source);
    // An index in bounds shows that its array is longer.
    if (test.condition == Condition::below && right_type.low >= 0) {
      learn_of(right, narrowed(right_type, Condition::greater, type_of(left)), source);
    }
  }

  // An index that is not negative and is less than the length is in bounds.
  static std::optional<bool> decide_by_outcomes(Test test, uint8_t outcomes, const Type& left) {
    if (!left.is_reference() && left.low >= 0 && (outcomes & (same | greater)) == 0) outcomes &= ~not_below;
    if ((outcomes & ruled_out_by(test)) == 0) return true;
    return (outcomes & ruled_out_by(test.negated())) == 0 ? std::optional(false) : std::nullopt;
  }

  void visit(TestNode& node) {
    Node* left = node.operand(0);
    Node* right = node.operand(1);
    if (is_floating(left->kind())) return;
    const Knowledge& pair = knowledge_of(left, right);
    // What a check guards may rise as far as the tests that stand in for it.
    Node* guard = pair.source;
    std::optional<bool> outcome = decide_by_outcomes(node.test, pair.outcomes, Type::any(left->kind()));
    if (!outcome) {
      guard = node.control();
      outcome = decide_by_outcomes(node.test, pair.outcomes, type_of(left));
    }
    if (!outcome) outcome = decide(node.test, type_of(left), type_of(right));
    if (node.op == Op::check && outcome == true) {
      graph_.bypass(&node, guard);
      return values_.revisit(guard);
    }
    if (node.op == Op::check && !outcome) learn(node.test, node, &node);
    if (!outcome) return;
    // Constant propagation removes the other path.
    node.test = {*outcome ? Condition::equal : Condition::not_equal};
    node.set_operand(0, values_.integer(0));
    node.set_operand(1, values_.integer(0));
  }

  Graph& graph_;
  ValueNumbering& values_;
  const ControlFlow flow_;
  std::unordered_map<uint64_t, Knowledge> known_;
  std::vector<std::pair<Knowledge*, Knowledge>> undo_;
};

}  // namespace

void remove_redundant_checks(Graph& graph, ValueNumbering& values) {
  CheckRemover(graph, values).run();
  values.run();
}

}  // namespace vm::opto
