// If-conversion. A branch that only chooses between cheap values, and is hard to predict because both sides are
// common, becomes a conditional move for each value.
#include <array>
#include <vector>

#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

constexpr float least_share = 0.15F;  // Of the runs, for each side.
constexpr size_t most_extra_work = 4;

bool has_one_use(const Node* node) { return node->is_used() && (*node->uses()).next == nullptr; }

// How many nodes only this value needs. They would run whichever side is chosen.
size_t extra_work(const Node* value) {
  if (!value->has(OpInfo::pure) || value->operand_count() == 0 || !has_one_use(value)) return 0;
  if (value->op == Op::div || value->op == Op::rem || is_floating(value->operand(0)->kind()))
    return most_extra_work + 1;
  size_t work = 1;
  for (size_t i = 0; i < value->operand_count() && work <= most_extra_work; i++) work += extra_work(value->operand(i));
  return work;
}

// Where a side of a diamond begins, if it ends here. It may charge the countdown once.
Node* start_of_side(Node* end) { return end->op == Op::charge && has_one_use(end) ? end->control() : end; }

// The branch of a diamond whose sides are empty and guard nothing, so that both values are safe before it. Or null.
TestNode* empty_diamond_above(const Node* region) {
  if (region->op != Op::region || region->is_removed || region->input_count() != 2) return nullptr;
  const std::array sides{start_of_side(region->input(0)), start_of_side(region->input(1))};
  for (const Node* side : sides) {
    if (side->op != Op::projection || !has_one_use(side) || side->frequency < least_share * region->frequency)
      return nullptr;
  }
  Node* branch = sides[0]->control();
  if (branch != sides[1]->control() || branch->op != Op::if_) return nullptr;
  return !branch->as<TestNode>().test.is_type_test && !is_floating(branch->left()->kind()) ? &branch->as<TestNode>()
                                                                                           : nullptr;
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
  for (Node* region : std::vector(graph.nodes())) {
    TestNode* branch = empty_diamond_above(region);
    if (branch == nullptr || !are_worth_selecting(phis_of(region))) continue;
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
  graph.sweep();
}

}  // namespace vm::opto
