// Loop predication. A check of loop-invariant values moves before the loop. A range check of an induction variable is
// replaced by checks of its first and last values there. Code motion then hoists what those checks guard.
//
// This is speculative: a predicate may fail although the loop would never have reached the check. It then traps at the
// loop's header, and the next compilation leaves that loop's checks in place.
#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "opto/graph/control_flow.hpp"
#include "opto/graph/guards.hpp"
#include "opto/passes/passes.hpp"
#include "opto/tiers/method_history.hpp"

namespace vm::opto {
namespace {

// An induction variable: a phi that moves by a constant stride towards a limit, which every iteration tests.
struct Counter {
  Node* phi;
  Node* limit;
  int64_t stride;
  int64_t last_from_limit;  // The farthest value that passes the test is the limit plus this.
  const BasicBlock* body;   // Where the test has passed.
};

// The constant c, if the value is base + c.
std::optional<int64_t> distance_from(const Node* base, const Node* value) {
  if (value == base) return 0;
  const bool is_sum = value->op == Op::add && value->left() == base && value->right()->op == Op::constant;
  return is_sum ? std::optional(value->right()->type.low) : std::nullopt;
}

class LoopPredicator {
 public:
  LoopPredicator(Graph& graph, ValueNumbering& values, ControlFlow& flow, const LoopBlocks& loop)
      : graph_(graph), values_(values), flow_(flow), loop_(loop), header_(&loop.header->head()->as<LoopNode>()) {}

  void run(bool may_speculate) {
    // Predicating a check that seldom runs saves little, and risks a needless trap.
    const float least_frequency = loop_.header->frequency() / 8;
    raise_anchors();
    for (uint32_t index = loop_.header->index; index < loop_.end; index++) {
      const BasicBlock* block = flow_.blocks[index];
      if (block->loop != &loop_) continue;
      note_counter(block->head(), block);
      const bool may_hoist = may_speculate && block->frequency() >= least_frequency;
      for (Node* node : block->nodes) {
        if (node->op != Op::check || node->is_removed) continue;
        auto& check = node->as<TestNode>();
        if (may_hoist && is_invariant(check.left()) && is_invariant(check.right())) {
          remove_check(check, check_on_entry(check.test, check.left(), check.right()));
        } else if (check.test == Test{Condition::below}) {
          remove_range_check(check, block, may_hoist);
        } else {
          note_counter(&check, block);
        }
      }
    }
  }

 private:
  bool is_invariant(const Node* node) {
    if (node == nullptr || node->op == Op::parameter) return true;
    if (node->has(OpInfo::fixed)) return !loop_.contains(flow_.block_of(node));
    if (node->op == Op::phi) return is_invariant(node->control());
    // A check is hoisted before the nodes that it guards are asked about, so a cached answer stays true.
    if (const auto known = invariance_.find(node); known != invariance_.end()) return known->second;
    bool has_invariant_inputs = true;
    // A load's control says only where it was parsed. Its guard, its state and its operands decide.
    for (size_t i = node->op == Op::load ? Node::control_index + 1 : 0; i < node->input_count() && has_invariant_inputs;
         i++) {
      has_invariant_inputs = is_invariant(node->input(i));
    }
    return invariance_[node] = has_invariant_inputs;
  }

  void remove_check(TestNode& check, Node* stand_in) {
    values_.remove_test(&check, stand_in);
    raise_anchors();
  }

  // An anchor at the very top of the loop has no test of the loop above it, so it moves before the loop.
  void raise_anchors() {
    for (const Edge& use : header_->poll()->uses()) {
      if (use.user->op == Op::anchor) use.user->set_input(Node::control_index, header_->entry());
    }
  }

  Node* on_entry(Node* value) const {
    return value != nullptr && value->op == Op::phi && value->control() == header_ ? value->as<PhiNode>().entry_value()
                                                                                   : value;
  }

  // The frame state before the first iteration, where a predicate that fails resumes.
  StateNode* entry_state() {
    if (entry_state_ != nullptr) return entry_state_;
    const StateNode* state = header_->poll()->state();
    std::vector<Node*> inputs;
    for (size_t i = 0; i < state->input_count(); i++) inputs.push_back(on_entry(state->input(i)));
    entry_state_ = graph_.make<StateNode>(Op::state, inputs);
    static_cast<StateFacts&>(*entry_state_) = *state;
    entry_state_->uncharged += header_->poll()->charge;
    return entry_state_;
  }

  // A predicate's operands are computed before the loop, so the loads among them must move there.
  void raise_loads(Node* value) {
    if (value == nullptr || (value->op != Op::load && !value->has(OpInfo::pure)) || !raised_.insert(value).second)
      return;
    if (value->op == Op::load) {
      if (is_invariant(value->control())) return;
      value->set_input(Node::control_index, header_->entry());
    }
    for (size_t i = 0; i < value->operand_count(); i++) raise_loads(value->operand(i));
  }

  Node* check_on_entry(Test test, Node* left, Node* right) {
    raise_loads(left);
    raise_loads(right);
    const Position entry{header_->entry(), on_entry(header_->poll()->io()), on_entry(header_->poll()->memory())};
    TestNode* check = graph_.make_check(entry, test, left, right, entry_state(), TrapReason::hoisted);
    header_->set_input(LoopNode::entry_index, check);
    loop_.preheader()->nodes.push_back(check);
    flow_.place(check, loop_.preheader());
    return check;
  }

  void note_counter(const Node* control, const BasicBlock* block) {
    const std::optional<PassedTest> passed = test_passed_at(control);
    if (!passed) return;
    const auto [test, phi, limit] = *passed;
    if (phi->op != Op::phi || phi->control() != header_ || phi->kind() != BasicType::int_ ||
        !block->dominates(loop_.latch()) || !is_invariant(limit)) {
      return;
    }
    const int64_t stride = distance_from(phi, phi->as<PhiNode>().back_edge_value()).value_or(0);
    if (test.condition == (stride > 0 ? Condition::less : Condition::greater) && stride != 0) {
      counters_.push_back({phi, limit, stride, stride > 0 ? -1 : 1, block});
    } else if (test.condition == (stride > 0 ? Condition::less_equal : Condition::greater_equal) && stride != 0) {
      counters_.push_back({phi, limit, stride, 0, block});
    }
  }

  // Range check elimination. The counter stays between its first and last values, provided that the stride after the
  // last does not overflow. So counter + c is always in bounds if it is at both ends. The predicates compare longs,
  // which cannot overflow, and those that the types already prove are left out.
  void remove_range_check(TestNode& check, const BasicBlock* block, bool may_hoist) {
    Node* length = check.right();
    const auto counter = std::ranges::find_if(counters_, [&](const Counter& each) {
      return each.body->dominates(block) && distance_from(each.phi, check.left());
    });
    if (counter == counters_.end() || length->type.low < 0 || !is_invariant(length)) return;
    const int64_t distance = *distance_from(counter->phi, check.left());
    const auto number = [&](int64_t value) { return values_.constant(BasicType::long_, value); };
    const auto wide = [&](Node* value, int64_t addend) {
      Node* constant = number(addend);
      return values_.binary(Op::add, values_.convert(BasicType::long_, value), constant);
    };
    Node* first = wide(counter->phi->as<PhiNode>().entry_value(), distance);
    Node* last = wide(counter->limit, counter->last_from_limit + distance);
    const bool rises = counter->stride > 0;
    const Type ints = Type::any(BasicType::int_);
    // The first of each pair must be less than the second.
    std::vector<std::pair<Node*, Node*>> ordered = {{number(-1), rises ? first : last}};
    Node* after_last = wide(counter->limit, counter->last_from_limit + counter->stride);
    ordered.emplace_back(after_last, number(ints.high + 1));
    ordered.emplace_back(number(ints.low - 1), after_last);
    if (!rises || counter->limit != length || counter->last_from_limit + distance >= 0) {
      ordered.emplace_back(rises ? last : first, wide(length, 0));
    }
    std::erase_if(ordered,
                  [](auto pair) { return decide({Condition::less}, pair.first->type, pair.second->type) == true; });
    if (!ordered.empty() && !may_hoist) return;
    for (const auto& [lower, higher] : ordered) check_on_entry({Condition::less}, lower, higher);
    remove_check(check, check.control());
  }

  Graph& graph_;
  ValueNumbering& values_;
  ControlFlow& flow_;
  const LoopBlocks& loop_;
  LoopNode* header_;
  StateNode* entry_state_ = nullptr;
  std::unordered_map<const Node*, bool> invariance_;
  std::unordered_set<const Node*> raised_;
  std::vector<Counter> counters_;
};

}  // namespace

void hoist_loop_checks(Graph& graph, ValueNumbering& values) {
  ControlFlow flow(graph);
  // Inner loops come first, so that their predicates can then leave the outer loops too.
  for (auto loop = flow.loops.rbegin(); loop != flow.loops.rend(); ++loop) {
    const StateNode& header = *loop->header->head()->as<LoopNode>().poll()->state();
    const bool has_failed = MethodHistory::has_trapped(*header.method, header.bci, TrapReason::hoisted);
    LoopPredicator(graph, values, flow, *loop).run(!has_failed);
  }
  values.run();
}

}  // namespace vm::opto
