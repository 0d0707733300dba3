// Loop predication. A check of loop-invariant values moves before the loop. A range check of an induction variable is
// replaced by checks of its first and last values there. Code motion then hoists what those checks guard.
//
// This is speculative: a predicate may fail although the loop would never have reached the check. It then traps at the
// loop's header, and the next compilation leaves that loop's checks in place.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "opto/graph/frame_states.hpp"
#include "opto/graph/guards.hpp"
#include "opto/graph/loop_view.hpp"
#include "opto/passes/passes.hpp"
#include "opto/tiers/method_history.hpp"

namespace vm::opto {
namespace {

class LoopPredicator {
 public:
  explicit LoopPredicator(LoopView& loop) : loop_(loop), header_(loop.header) {}

  void run(bool may_speculate) {
    const LoopBlocks& blocks = loop_.blocks;
    // Predicating a check that seldom runs saves little, and risks a needless trap.
    const float least_frequency = blocks.header->frequency() / 8;
    raise_anchors();
    for (uint32_t index = blocks.header->index; index < blocks.end; index++) {
      const BasicBlock* block = loop_.flow.blocks[index];
      if (block->loop != &blocks) continue;
      note_counter(block->head());
      const bool may_hoist = may_speculate && block->frequency() >= least_frequency;
      for (Node* node : block->nodes) {
        if (node->op != Op::check || node->is_removed) continue;
        auto& check = node->as<TestNode>();
        if (may_hoist && loop_.is_invariant(check.left()) && loop_.is_invariant(check.right())) {
          remove_check(check, check_on_entry(check.test, check.left(), check.right()));
        } else if (check.test == Test{Condition::below}) {
          remove_range_check(check, block, may_hoist);
        } else {
          note_counter(&check);
        }
      }
    }
  }

 private:
  void remove_check(TestNode& check, Node* stand_in) {
    loop_.values.remove_test(&check, stand_in);
    raise_anchors();
  }

  // An anchor at the very top of the loop has no test of the loop above it, so it moves before the loop.
  void raise_anchors() {
    for (const Edge& use : header_->poll()->uses()) {
      if (use.user->op == Op::anchor) use.user->set_input(Node::control_index, header_->entry());
    }
  }

  // The frame state before the first iteration, where a predicate that fails resumes.
  StateNode* entry_state() {
    if (entry_state_ != nullptr) return entry_state_;
    const auto value_on_entry = [&](Node* value) {
      Node* first = loop_.on_entry(value);
      loop_.raise_loads(first);
      return first;
    };
    StateNode* state = StateRewriter(loop_.graph, value_on_entry).rewrite(header_->poll()->state());
    entry_state_ = &loop_.graph.copy(*state)->as<StateNode>();
    entry_state_->uncharged += header_->poll()->charge;
    return entry_state_;
  }

  Node* check_on_entry(Test test, Node* left, Node* right) {
    loop_.raise_loads(left);
    loop_.raise_loads(right);
    const Position entry{header_->entry(), loop_.on_entry(header_->poll()->io()),
                         loop_.on_entry(header_->poll()->memory())};
    TestNode* check = loop_.graph.make_check(entry, test, left, right, entry_state(), TrapReason::hoisted);
    header_->set_input(LoopNode::entry_index, check);
    loop_.blocks.preheader()->nodes.push_back(check);
    loop_.flow.place(check, loop_.blocks.preheader());
    return check;
  }

  void note_counter(Node* control) {
    if (const std::optional<Counter> counter = loop_.counter_at(control)) counters_.push_back(*counter);
    narrow_counted_phi(control);
  }

  // A phi that rises, and is always tested to be far enough below the highest int, never gets less than its first
  // value. The limit need not be invariant.
  void narrow_counted_phi(const Node* control) {
    const std::optional<PassedTest> passed = test_passed_at(control);
    if (!passed || !loop_.is_own_phi(passed->left) || passed->left->type.is_reference() ||
        !loop_.flow.block_of(control)->dominates(loop_.blocks.latch())) {
      return;
    }
    Node* phi = passed->left;
    const Node* step = loop_.step_of(phi);
    if (step == nullptr) return;
    const Type all = Type::any(phi->kind());
    const Type tested = narrowed(all, passed->test, passed->right->type);
    const Type& first = loop_.on_entry(phi)->type;
    if (step->type.low >= 0 && tested.high <= all.high - step->type.high) {
      phi->type = join(Type::range(all.kind, first.low, all.high), phi->type);
    } else if (step->type.high <= 0 && step->type.low != all.low && tested.low >= all.low - step->type.low) {
      phi->type = join(Type::range(all.kind, all.low, first.high), phi->type);
    }
  }

  // Range check elimination. If the counter does not overflow, it says how many rounds there are at most. An index that
  // moves by a constant step is then always in bounds if it is in the first round and the last. The predicates compare
  // longs, which cannot overflow, and those that are already proved are left out.
  void remove_range_check(TestNode& check, const BasicBlock* block, bool may_hoist) {
    Node* length = check.right();
    const auto counter = std::ranges::find_if(
        counters_, [&](const Counter& each) { return loop_.flow.block_of(each.test)->dominates(block); });
    if (counter == counters_.end() || length->type.low < 0 || !loop_.is_invariant(length)) return;
    const std::optional<Induction> index = loop_.induction_of(check.left());
    if (!index || index->step == 0) return;
    const LinearSum last = index->first.plus(loop_.last_round(*counter), index->step);
    const bool rises = index->step > 0;
    // The first of each pair must be less than the second.
    std::vector<std::pair<LinearSum, LinearSum>> ordered = {{{{}, -1}, rises ? index->first : last},
                                                            LoopView::overflow_bound(*counter),
                                                            {rises ? last : index->first, LinearSum::of(length)}};
    std::erase_if(ordered, [&](const auto& pair) { return loop_.is_always_less(pair.first, pair.second); });
    if (!ordered.empty() && !may_hoist) return;
    for (const auto& [lower, higher] : ordered) {
      Node* left = loop_.value_of(lower);
      check_on_entry({Condition::less}, left, loop_.value_of(higher));
    }
    remove_check(check, check.control());
  }

  LoopView& loop_;
  LoopNode* header_;
  StateNode* entry_state_ = nullptr;
  std::vector<Counter> counters_;
};

}  // namespace

void hoist_loop_checks(Graph& graph, ValueNumbering& values) {
  ControlFlow flow(graph);
  // Inner loops come first, so that their predicates can then leave the outer loops too.
  for (auto loop = flow.loops.rbegin(); loop != flow.loops.rend(); ++loop) {
    LoopView view(graph, values, flow, *loop);
    const StateNode& header = *view.header->poll()->state();
    LoopPredicator(view).run(!MethodHistory::has_trapped(*header.method, header.bci, TrapReason::hoisted));
  }
  values.run();
}

}  // namespace vm::opto
