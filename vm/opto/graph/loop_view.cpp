#include "opto/graph/loop_view.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "opto/graph/guards.hpp"

namespace vm::opto {
namespace {

constexpr int64_t largest_factor = 1 << 16;  // So that no sum overflows a long.

bool is_moderate(const Induction& induction) {
  constexpr int64_t largest_constant = int64_t{1} << 40;
  return std::abs(induction.step) <= largest_factor && std::abs(induction.first.constant) <= largest_constant &&
         std::ranges::all_of(induction.first.terms, [](auto term) { return std::abs(term.second) <= largest_factor; });
}

}  // namespace

// It looks into x + c where that cannot overflow, so that x may cancel.
LinearSum LinearSum::of(Node* value) {
  if (value->op == Op::constant) return {{}, value->type.low};
  if (value->op == Op::add && value->kind() == BasicType::int_ && value->right()->op == Op::constant) {
    const int64_t addend = value->right()->type.low;
    const Type ints = Type::any(BasicType::int_);
    if (value->left()->type.lies_in(ints.low - addend, ints.high - addend)) return {{{value->left(), 1}}, addend};
  }
  return {{{value, 1}}, 0};
}

LinearSum LinearSum::plus(const LinearSum& other, int64_t factor) const {
  LinearSum sum = plus(other.constant * factor);
  for (const auto& [value, multiple] : other.terms) {
    const auto known = std::ranges::find(sum.terms, value, &std::pair<Node*, int64_t>::first);
    (known != sum.terms.end() ? *known : sum.terms.emplace_back(value, 0)).second += multiple * factor;
  }
  std::erase_if(sum.terms, [](auto term) { return term.second == 0; });
  return sum;
}

bool LoopView::is_invariant(const Node* node) {
  if (node == nullptr || node->op == Op::parameter) return true;
  if (node->has(OpInfo::fixed)) return flow.block_of(node) == nullptr || !blocks.contains(flow.block_of(node));
  if (node->op == Op::phi) return is_invariant(node->control());
  // A check is hoisted before the nodes that it guards are asked about, so a cached answer stays true.
  if (const auto known = invariance_.find(node); known != invariance_.end()) return known->second;
  bool has_invariant_inputs = true;
  // A load's control says only where it was parsed. Its guard, its state and its operands decide.
  for (size_t i = node->op == Op::load ? Node::control_index + 1 : 0; i < node->input_count() && has_invariant_inputs;
       i++)
    has_invariant_inputs = is_invariant(node->input(i));
  return invariance_[node] = has_invariant_inputs;
}

void LoopView::raise_loads(Node* value) {
  if (value == nullptr || (value->op != Op::load && !value->has(OpInfo::pure)) || !raised_.insert(value).second) return;
  if (value->op == Op::load) {
    if (is_invariant(value->control())) return;
    value->set_input(Node::control_index, header->entry());
  }
  for (size_t i = 0; i < value->operand_count(); i++) raise_loads(value->operand(i));
}

Node* LoopView::step_of(const Node* phi) {
  Node* next = phi->as<PhiNode>().back_edge_value();
  if (next->op != Op::add || is_floating(next->kind()) || (next->left() != phi && next->right() != phi)) return nullptr;
  Node* step = next->left() == phi ? next->right() : next->left();
  return is_invariant(step) ? step : nullptr;
}

std::optional<Induction> LoopView::induction_within(Node* value, int depth) {
  if (value->kind() != BasicType::int_ || depth == 0) return {};
  if (is_invariant(value)) return Induction{LinearSum::of(value), 0};
  std::optional<Induction> found;
  if (is_own_phi(value)) {
    const Node* step = step_of(value);
    if (step != nullptr && step->op == Op::constant) found = {LinearSum::of(on_entry(value)), step->type.low};
  } else if (value->op == Op::add || value->op == Op::sub) {
    const int64_t sign = value->op == Op::add ? 1 : -1;
    const std::optional<Induction> left = induction_within(value->left(), depth - 1);
    const std::optional<Induction> right = left ? induction_within(value->right(), depth - 1) : std::nullopt;
    if (right) found = {left->first.plus(right->first, sign), left->step + sign * right->step};
  } else if ((value->op == Op::mul || value->op == Op::shl) && value->right()->op == Op::constant) {
    const int64_t operand = value->right()->type.low;
    const int64_t factor = value->op == Op::mul ? operand : int64_t{1} << (operand & 31);
    const std::optional<Induction> left = induction_within(value->left(), depth - 1);
    if (left && std::abs(factor) <= largest_factor)
      found = {LinearSum().plus(left->first, factor), left->step * factor};
  }
  return found && is_moderate(*found) ? found : std::nullopt;
}

std::optional<Counter> LoopView::counter_at(Node* control) {
  const std::optional<PassedTest> passed = test_passed_at(control);
  if (!passed || passed->test.is_type_test || !flow.block_of(control)->dominates(blocks.latch())) return {};
  const auto is_near_phi = [&](const Node* value) {
    return is_own_phi(value) ||
           (value->op == Op::add && is_own_phi(value->left()) && value->right()->op == Op::constant);
  };
  const bool is_swapped = !is_near_phi(passed->left);
  Node* value = is_swapped ? passed->right : passed->left;
  Node* limit = is_swapped ? passed->left : passed->right;
  const std::optional<Induction> induction =
      is_near_phi(value) && is_invariant(limit) ? induction_of(value) : std::nullopt;
  if (!induction || induction->step == 0) return {};
  const bool wants_less = (induction->step > 0) != is_swapped;
  const Condition condition = passed->test.condition;
  const bool is_strict = condition == (wants_less ? Condition::less : Condition::greater);
  if (!is_strict && condition != (wants_less ? Condition::less_equal : Condition::greater_equal)) return {};
  // The first value is the one that the test sees, even if the addition overflows.
  Node* first = is_own_phi(value) ? on_entry(value) : values.binary(Op::add, on_entry(value->left()), value->right());
  const int64_t inward = induction->step > 0 ? -1 : 1;
  return Counter{control, value, induction->step, LinearSum::of(first),
                 LinearSum::of(limit).plus(is_strict ? inward : 0)};
}

LinearSum LoopView::last_round(const Counter& counter) {
  const int64_t stride = std::abs(counter.step);
  const LinearSum distance =
      counter.rises() ? counter.farthest.plus(counter.first, -1) : counter.first.plus(counter.farthest, -1);
  if (stride == 1) return distance;
  // One stride more, so that the division rounds down where there is no round.
  Node* dividend = value_of(distance.plus(stride));
  Node* divisor = values.constant(BasicType::long_, stride);
  return LinearSum::of(values.division(Op::div, header->entry(), dividend, divisor)).plus(-1);
}

Node* LoopView::value_of(const LinearSum& sum) {
  const auto number = [&](int64_t value) { return values.constant(BasicType::long_, value); };
  Node* total = nullptr;
  for (const auto& [value, multiple] : sum.terms) {
    Node* wide = value->kind() == BasicType::long_ ? value : values.convert(BasicType::long_, value);
    const bool subtracts = multiple < 0 && total != nullptr;
    Node* term = values.binary(Op::mul, wide, number(subtracts ? -multiple : multiple));
    total = total != nullptr ? values.binary(subtracts ? Op::sub : Op::add, total, term) : term;
  }
  Node* constant = number(sum.constant);
  return total != nullptr ? values.binary(Op::add, total, constant) : constant;
}

bool LoopView::is_always_less(const LinearSum& lower, const LinearSum& higher) {
  return value_of(higher.plus(lower, -1))->type.low > 0;
}

std::pair<LinearSum, LinearSum> LoopView::overflow_bound(const Counter& counter) {
  const Type ints = Type::any(BasicType::int_);
  const LinearSum after_last = counter.farthest.plus(counter.step);
  if (counter.rises()) return {after_last, {{}, ints.high + 1}};
  return {{{}, ints.low - 1}, after_last};
}

bool LoopView::never_overflows(const Counter& counter) {
  const auto [lower, higher] = overflow_bound(counter);
  return is_always_less(lower, higher);
}

}  // namespace vm::opto
