// If-conversion. A branch that only chooses between cheap values, and is hard to predict because both sides are
// common, becomes a conditional move for each value.
#include <array>
#include <vector>

#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

constexpr float least_share = 0.15F;  // Of the runs, for each side.
constexpr size_t most_extra_work = 4;

// How many nodes only this value needs. They would run whichever side is chosen.
size_t extra_work(const Node* value) {
  if (!value->has(OpInfo::pure) || value->operand_count() == 0 || !value->has_one_use()) return 0;
  if (value->op == Op::div || value->op == Op::rem || is_floating(value->operand(0)->kind()))
    return most_extra_work + 1;
  size_t work = 1;
  for (size_t i = 0; i < value->operand_count() && work <= most_extra_work; i++) work += extra_work(value->operand(i));
  return work;
}

// Where a side of a diamond begins, if it ends here. It may charge the countdown once.
Node* start_of_side(Node* end) { return end->op == Op::charge && end->has_one_use() ? end->control() : end; }

// The branch of a diamond whose sides are empty and guard nothing, so that both values are safe before it. Or null.
TestNode* empty_diamond_above(const Node* region) {
  if (region->op != Op::region || region->is_removed || region->input_count() != 2) return nullptr;
  const std::array sides{start_of_side(region->input(0)), start_of_side(region->input(1))};
  for (const Node* side : sides) {
    if (side->op != Op::projection || !side->has_one_use()) return nullptr;
  }
  Node* branch = sides[0]->control();
  if (branch != sides[1]->control() || branch->op != Op::if_) return nullptr;
  return !branch->as<TestNode>().test.is_type_test && !is_floating(branch->left()->kind()) ? &branch->as<TestNode>()
                                                                                           : nullptr;
}

// A running minimum or maximum seldom changes, but its loop may be vectorised once it has no branch.
bool is_worth_converting(const Node* region, const TestNode& branch, const std::vector<Node*>& phis) {
  const auto is_common = [&](size_t side) {
    return start_of_side(region->input(side))->frequency >= least_share * region->frequency;
  };
  if (is_common(0) && is_common(1)) return true;
  const auto is_carried = [](const Node* value) { return value->op == Op::phi && value->control()->op == Op::loop; };
  return phis.size() == 1 && !phis[0]->is_memory_phi() && (is_carried(branch.left()) || is_carried(branch.right())) &&
         extreme_chosen_by(branch.test.condition, branch.left(), branch.right(), phis[0]->operand(0),
                           phis[0]->operand(1));
}

bool are_worth_selecting(const std::vector<Node*>& phis) {
  size_t work = 0;
  for (const Node* phi : phis) {
    if (phi->kind() == BasicType::void_ || is_floating(phi->kind())) return false;
    work += 1 + extra_work(phi->operand(0)) + extra_work(phi->operand(1));
  }
  return work <= most_extra_work + 1;
}

}  // namespace

void make_conditional_moves(Graph& graph, ValueNumbering& values) {
  bool has_changed = false;
  for (Node* region : std::vector(graph.nodes())) {
    TestNode* branch = empty_diamond_above(region);
    if (branch == nullptr || !is_worth_converting(region, *branch, phis_of(region)) ||
        !are_worth_selecting(phis_of(region)))
      continue;
    has_changed = true;
    const std::array ends{region->input(0), region->input(1)};
    const size_t true_side = start_of_side(ends[0])->as<ProjectionNode>().index == ProjectionNode::if_true ? 0 : 1;
    const auto select = [&](std::array<Node*, 2> choices, const Type& type) {
      auto* node = graph.make<SelectNode>(
          Op::select, {branch->left(), branch->right(), choices[true_side], choices[1 - true_side]}, type);
      node->condition = branch->test.condition;
      return node;
    };
    for (Node* phi : phis_of(region)) graph.replace(phi, select({phi->operand(0), phi->operand(1)}, phi->type));
    Node* control = branch->control();
    if (ends[0]->op == Op::charge || ends[1]->op == Op::charge) {
      const auto amount = [&](const Node* end) {
        return end->op == Op::charge ? end->operand(0) : values.constant(BasicType::long_, 0);
      };
      control =
          graph.make(Op::charge, {control, select({amount(ends[0]), amount(ends[1])}, Type::any(BasicType::long_))});
    }
    for (Node* end : ends) {
      Node* start = start_of_side(end);
      graph.remove(end);
      graph.remove(start);
    }
    graph.replace(region, control);
    graph.remove(branch);
  }
  if (has_changed) values.run();
}

}  // namespace vm::opto
