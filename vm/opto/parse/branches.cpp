// Branches, jumps and switches. The profile gives their probabilities, and a side that it never saw becomes a trap.
#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "interp/bytecode_tracer.hpp"
#include "interp/costs/probes.hpp"
#include "opto/parse/parser.hpp"

namespace vm::opto {
namespace {

// A block must have run this often before a successor that never ran counts as unreached.
constexpr uint64_t enough_runs = 64;
constexpr float least_probability = 0.001F;

}  // namespace

uint64_t Parser::runs_of(uint32_t bci) const { return scope_->profile != nullptr ? scope_->profile->runs_of(bci) : 0; }

bool Parser::is_unreached(uint32_t target) const {
  return request_.trusts_profile && runs_of(target) == 0 &&
         runs_of(scope_->flow.blocks[scope_->block].start) >= enough_runs && !has_trapped(TrapReason::unreached);
}

// The profile counts blocks, not edges. A successor's count is the edge's only if it has no other predecessor.
float Parser::probability_of(uint32_t target, uint32_t other) const {
  const BytecodeFlow::Block& block = scope_->flow.blocks[scope_->block];
  const auto is_join = [&](uint32_t bci) { return scope_->flow.blocks[block.successor(bci)].is_join; };
  const auto runs = static_cast<float>(runs_of(block.start));
  if (runs < 8) return 0.5;
  const float taken = std::min(runs, static_cast<float>(runs_of(target)));
  const float untaken = std::min(runs, static_cast<float>(runs_of(other)));
  const float probability = !is_join(other)    ? 1 - untaken / runs
                            : !is_join(target) ? taken / runs
                                               : (taken + 1) / (taken + untaken + 2);
  return std::clamp(probability, least_probability, 1 - least_probability);
}

// Tail duplication: a jump to a return is parsed as that return. A caller that inlines the method then sees each
// constant result on a path of its own.
void Parser::jump(uint32_t target) {
  const BytecodeInfo& row = scope_->method.code().at(target).info();
  if (row.returns_value() && path_.lock_count == 0 && !scope_->method.flags().is_synchronized() && may_run_on() &&
      !BytecodeTracer::opens_gate(scope_->method) && !is_watched(scope_->method, target) &&
      probes_before(scope_->method, scope_->method.code().at(target)).empty()) {
    count_bytecode(target);
    return leave_method(pop(row.type));
  }
  forget_dead_locals(path_, target);
  scope_->arrivals[scope_->flow.blocks[scope_->block].successor(target)].push_back(take_path());
}

void Parser::learn_from(Test test, Node* left, Node* right) {
  if (test.condition == Condition::not_equal && right->type.is_null())
    sharpen(left, Type::any(BasicType::reference).non_null());
}

std::pair<Node*, Node*> Parser::operands_of_branch(Instruction instruction, const std::vector<Node*>& slots) {
  const std::string_view operands = instruction.info().pops();
  if (operands.size() == 2) return {slots[slots.size() - 2], slots.back()};
  return {slots.back(), operands == "L" ? values_.null() : values_.integer(0)};
}

void Parser::parse_branch(Instruction instruction) {
  const auto [left, right] = operands_of_branch(instruction, path_.slots);
  parse_branch(instruction, left, right, instruction.info().pops().size());
}

// The operands take `slots` on the stack. If they are those of a comparison just before, `if_nan` is its result for
// NaN.
void Parser::parse_branch(Instruction instruction, Node* left, Node* right, size_t slots, int if_nan) {
  Test test{instruction.info().implied.condition};
  test.if_unordered = is_floating(left->kind()) &&
                      *decide(test, Type::constant(BasicType::int_, if_nan), Type::constant(BasicType::int_, 0));
  const uint32_t taken = instruction.branch_target();
  const uint32_t untaken = instruction.next_bci();
  const auto follow = [&](bool is_taken) {
    if (instruction.bci() != scope_->bci) count_bytecode(instruction.bci());
    drop(slots);
    learn_from(is_taken ? test : test.negated(), left, right);
    jump(is_taken ? taken : untaken);
  };
  if (const std::optional<bool> outcome = decide(test, left->type, right->type)) {
    // One of several paths may be decided for a side that none has ever taken.
    return is_threading_ && is_unreached(*outcome ? taken : untaken) ? trap(TrapReason::unreached) : follow(*outcome);
  }
  if (is_unreached(taken) != is_unreached(untaken)) {
    const bool is_taken = is_unreached(untaken);
    check(is_taken ? test : test.negated(), left, right, TrapReason::unreached);
    return follow(is_taken);
  }
  Path other = split(test, left, right, probability_of(taken, untaken));
  follow(true);
  path_ = std::move(other);
  follow(false);
}

void Parser::parse_switch(Instruction instruction) {
  Node* key = peek(1);
  std::map<uint32_t, uint32_t> projections;  // By target.
  std::vector<SwitchNode::Range> ranges;
  const auto cover = [&](int64_t low, uint32_t target) {
    if (low > std::numeric_limits<int32_t>::max()) return;
    if (!ranges.empty() && ranges.back().low == low) ranges.pop_back();
    if (ranges.empty() || ranges.back().projection != target) ranges.push_back({static_cast<int32_t>(low), target});
  };
  // A range holds its target's bci until the projections are numbered. Unreached targets share one projection.
  constexpr uint32_t unreached = UINT32_MAX;
  const auto target_or_trap = [&](uint32_t target) {
    return !key->type.is_constant() && is_unreached(target) ? unreached : target;
  };
  const uint32_t otherwise = target_or_trap(instruction.default_target());
  cover(std::numeric_limits<int32_t>::min(), otherwise);
  for (uint32_t i = 0; i < instruction.case_count(); i++) {
    cover(instruction.switch_case(i).key, target_or_trap(instruction.switch_case(i).target));
    cover(int64_t{instruction.switch_case(i).key} + 1, otherwise);
  }
  const auto follow = [&](uint32_t target) {
    if (target == unreached) return trap(TrapReason::unreached);
    drop(1);
    jump(target);
  };
  if (key->type.is_constant() || ranges.size() == 1) {
    return follow(std::prev(std::ranges::upper_bound(ranges, key->type.low, {}, &SwitchNode::Range::low))->projection);
  }

  for (SwitchNode::Range& range : ranges)
    range.projection = projections.try_emplace(range.projection, projections.size()).first->second;
  auto* branch = graph_.make<SwitchNode>(Op::switch_, {path_.control, key});
  branch->ranges = graph_.keep(ranges);
  const auto weight = [&](uint32_t target) {
    return target == unreached ? 0 : static_cast<float>(runs_of(target)) + 0.1F;
  };
  float total = 0;
  for (const auto& [target, index] : projections) total += weight(target);
  const Path before = take_path();
  for (const auto& [target, index] : projections) {
    path_ = before;
    path_.frequency *= weight(target) / total;
    path_.control = graph_.make_projection(branch, index, path_.frequency);
    follow(target);
  }
}

}  // namespace vm::opto
