// Conditional elimination. It walks the dominator tree with the facts that the dominating tests have established, and
// removes each null check, range check, cast or branch that they decide.
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "opto/graph/control_flow.hpp"
#include "opto/graph/guards.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

// A set of the ways in which two values may still compare: signed, unsigned, and in a type test.
enum Outcomes : uint8_t { less = 1, same = 2, greater = 4, below = 8, not_below = 16, fitting = 32, unfitting = 64 };
constexpr uint8_t all_outcomes = 127;

uint8_t ruled_out_by(Test test) {
  constexpr uint8_t by_condition[] = {less | greater | below, same, same | greater, less, less | same, greater,
                                      same | not_below,       below};
  if (test.is_type_test) return test.condition == Condition::equal ? unfitting : fitting;
  return by_condition[static_cast<size_t>(test.condition)];
}

class CheckRemover {
 public:
  CheckRemover(const Graph& graph, ValueNumbering& values) : values_(values), flow_(graph) {}

  void run() { visit(flow_.blocks.front()); }

 private:
  void visit(const BasicBlock* block) {
    const size_t mark = undo_.size();
    learn_at(block->head());
    for (Node* node : block->nodes) {
      if (node->op == Op::check || node->op == Op::if_) visit(node->as<TestNode>());
    }
    for (const BasicBlock* child : block->dominated) visit(child);
    for (; undo_.size() > mark; undo_.pop_back()) *undo_.back().first = undo_.back().second;
  }

  // What is known of a pair of values, or of the type of one.
  struct Knowledge {
    uint8_t outcomes = all_outcomes;
    std::optional<Type> type;
    Node* source = nullptr;  // The nearest dominating test that added to it.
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

  void learn_at(Node* source) {
    const std::optional<PassedTest> passed = test_passed_at(source);
    if (!passed || is_floating(passed->left->kind())) return;
    const auto [test, left, right] = *passed;
    change(knowledge_of(left, right), source).outcomes &= ~ruled_out_by(test);
    if (left->op == Op::class_of && test.condition == Condition::equal && right->type.is_constant()) {
      Node* object = left->operand(0);
      learn_of(object, join(type_of(object), Type::exactly(from_low<Klass>(static_cast<LowAddress>(right->type.low)))),
               source);
    }
    const Type right_type = type_of(right);
    learn_of(left, narrowed(type_of(left), test, right_type), source);
    // After a range check, the length is greater than the index.
    if (test.condition == Condition::below && right_type.low >= 0) {
      learn_of(right, narrowed(right_type, {Condition::greater}, type_of(left)), source);
    }
  }

  // An index that is not negative and is less than the length is in bounds.
  static std::optional<bool> decide_by_outcomes(Test test, uint8_t outcomes, const Type& left) {
    if (!left.is_reference() && left.low >= 0 && (outcomes & (same | greater)) == 0) outcomes &= ~not_below;
    if ((outcomes & ruled_out_by(test)) == 0) return true;
    return (outcomes & ruled_out_by(test.negated())) == 0 ? std::optional(false) : std::nullopt;
  }

  void visit(TestNode& node) {
    Node* left = node.left();
    Node* right = node.right();
    if (is_floating(left->kind())) return;
    const Knowledge& pair = knowledge_of(left, right);
    // The nodes that this test guards are pinned to the nearest of the tests that decide it. If it takes the types of
    // the operands too, they are pinned here.
    Node* stand_in = pair.source;
    std::optional<bool> outcome = decide_by_outcomes(node.test, pair.outcomes, Type::any(left->kind()));
    if (!outcome) {
      stand_in = node.control();
      outcome = decide_by_outcomes(node.test, pair.outcomes, type_of(left));
    }
    if (!outcome) outcome = decide(node.test, type_of(left), type_of(right));
    if (!outcome) return learn_at(&node);
    values_.settle_test(node, *outcome, stand_in);
    if (node.is_removed) values_.drain();
  }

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
