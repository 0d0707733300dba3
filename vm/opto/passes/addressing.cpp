// Address folding. The constant in an index x + c moves into the access's offset, so the addition needs no instruction.
// An index is not sign-extended, so x must not be negative.
#include <vector>

#include "opto/passes/passes.hpp"

namespace vm::opto {

void fold_addresses(Graph& graph, ValueNumbering& values) {
  constexpr int64_t largest_addend = 1 << 16;
  bool has_changed = false;
  for (Node* node : std::vector(graph.nodes())) {
    if (node->is_removed || (node->op != Op::load && node->op != Op::store)) continue;
    auto& access = node->as<AccessNode>();
    if (element_type_of(access.alias) == BasicType::void_ || access.index()->kind() != BasicType::int_) continue;
    Node* index = access.index();
    int64_t addend = 0;
    bool drops_cast = false;
    for (Node* sum = index->uncast(); sum->op == Op::add && sum->right()->op == Op::constant; sum = index->uncast()) {
      if (!sum->right()->type.lies_in(0, largest_addend - addend) || sum->left()->type.low < 0) break;
      addend += sum->right()->type.low;
      drops_cast |= index != sum;
      index = sum->left();
    }
    if (addend == 0) continue;
    access.offset += addend << access.shift;
    access.set_operand(AccessNode::index_operand, index);
    has_changed = true;
    if (node->op != Op::load) continue;
    // Its test was of the sum, and a cast may have kept it below another.
    Node* guard = drops_cast ? node->control() : node->input(AccessNode::load_guard_index);
    if (guard != nullptr && guard->op != Op::anchor)
      node->set_input(AccessNode::load_guard_index, values.value(Op::anchor, BasicType::void_, {guard}));
  }
  if (has_changed) graph.sweep();
}

}  // namespace vm::opto
