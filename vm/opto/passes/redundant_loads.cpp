// Redundant load elimination. A load is replaced by the value of the store that is its memory state, if they have the
// same place, or by a dominating load of the same place from the same state.
#include <algorithm>
#include <unordered_map>
#include <vector>

#include "opto/graph/control_flow.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

// The loads that were parsed just after this node, in program order.
std::vector<AccessNode*> loads_after(const Node* control) {
  std::vector<AccessNode*> loads;
  for (const Edge& use : control->uses()) {
    if (use.user->op == Op::load && use.index() == Node::control_index) loads.push_back(&use.user->as<AccessNode>());
  }
  std::ranges::sort(loads, {}, &Node::id);
  return loads;
}

class LoadRemover {
 public:
  LoadRemover(const Graph& graph, ValueNumbering& values) : flow_(graph), values_(values) {}

  void run() {
    for (const BasicBlock* block : flow_.blocks) {
      for (const Node* control : block->nodes) {
        for (AccessNode* load : loads_after(control)) {
          if (Node* known = known_value(*load, block)) values_.replace(load, keeping_type(known, *load));
        }
      }
    }
  }

 private:
  Node* known_value(AccessNode& load, const BasicBlock* block) {
    const Node* memory = load.memory();
    if (memory->op == Op::store && load.has_place_of(memory->as<AccessNode>())) {
      return values_.value_after(memory->as<AccessNode>());
    }
    std::vector<AccessNode*>& earlier = seen_[uint64_t{memory->id} << 32 | load.base()->uncast()->id];
    constexpr size_t farthest_back = 64;
    for (size_t i = earlier.size(); i-- != 0 && earlier.size() - i < farthest_back;) {
      if (earlier[i]->has_place_of(load) && flow_.block_of(earlier[i]->control())->dominates(block)) return earlier[i];
    }
    earlier.push_back(&load);
    return nullptr;
  }

  // The load's users may rely on its declared class, which the stored value's type may not show.
  Node* keeping_type(Node* value, const AccessNode& load) {
    return load.type.is_reference() ? values_.cast(load.control(), value, load.type) : value;
  }

  const ControlFlow flow_;
  ValueNumbering& values_;
  std::unordered_map<uint64_t, std::vector<AccessNode*>> seen_;  // By memory and base.
};

}  // namespace

void remove_redundant_loads(Graph& graph, ValueNumbering& values) {
  LoadRemover(graph, values).run();
  graph.sweep();
}

}  // namespace vm::opto
