// Alias analysis. The parser threads a single state through every effect, which stands for all memory and for I/O.
// This pass splits that thread:
//
//   - The I/O thread has only the visible effects: calls, locks, barriers and accesses by Unsafe. No load may cross
//   one.
//   - An alias class that the method stores to gets a thread with the visible effects and the stores to that class.
//   - Any other class changes only during a visible effect, so its loads read the I/O state itself.
//
// Each thread has its own phis. A load's state then decides how far it may rise, and which other loads it equals.
#include <map>
#include <unordered_set>
#include <vector>

#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

class MemorySplitter {
 public:
  explicit MemorySplitter(Graph& graph)
      : graph_(graph), io_phis_(graph.size()), budget_(20 * size_t{graph.size()} + 1000) {}

  void run() {
    std::vector<AccessNode*> loads;
    std::unordered_set<Alias> stored_classes;
    for (Node* node : std::vector(graph_.nodes())) {
      if (node->is_removed) continue;
      if (node->op == Op::load) loads.push_back(&node->as<AccessNode>());
      if (node->op == Op::store) stored_classes.insert(node->as<AccessNode>().alias);
      if (node->op == Op::copy_elements) stored_classes.insert(alias_of_elements(node->as<CopyNode>().element));
      if (!node->has(OpInfo::ordered)) continue;
      if (Node* io = io_state(node->memory()); io != node->io()) node->set_input(Node::io_index, io);
    }
    for (AccessNode* load : loads) {
      const bool is_stored = stored_classes.contains(load->alias);
      load->set_input(Node::memory_index, is_stored ? slice(load->memory(), load->alias) : io_state(load->memory()));
    }
  }

 private:
  // The I/O state that goes with a state of all memory. Effects are visited in order, so the walk is usually one step.
  Node* io_state(Node* memory) {
    while (memory->op != Op::phi && !memory->is_visible_effect()) memory = memory->io();
    if (memory->op != Op::phi || memory->as<PhiNode>().alias == Alias::io) return memory;
    Node*& phi = io_phis_[memory->id];
    if (phi != nullptr) return phi;
    phi = make_phi(memory, Alias::io);
    for (size_t i = 0; i < memory->operand_count(); i++) graph_.add_input(phi, io_state(memory->operand(i)));
    return phi;
  }

  // The state of one alias class. Once the budget is spent it is a state of all memory, which is only less precise.
  Node* slice(Node* memory, Alias alias) {
    for (; budget_ != 0 && memory->op != Op::phi && !memory->may_write(alias); budget_--) memory = memory->memory();
    if (memory->op != Op::phi) return memory;
    Node*& phi = class_phis_[{alias, memory->id}];
    if (phi != nullptr) return phi;
    const size_t cost = 8 * memory->input_count();
    if (budget_ < cost) return memory;
    budget_ -= cost;
    phi = make_phi(memory, alias);
    for (size_t i = 0; i < memory->operand_count(); i++) graph_.add_input(phi, slice(memory->operand(i), alias));
    return phi;
  }

  Node* make_phi(const Node* beside, Alias alias) {
    auto* phi = graph_.make<PhiNode>(Op::phi, {beside->control()});
    phi->alias = alias;
    return phi;
  }

  Graph& graph_;
  // Both are found by the id of the phi of all memory.
  std::vector<Node*> io_phis_;
  std::map<std::pair<Alias, uint32_t>, Node*> class_phis_;
  size_t budget_;
};

}  // namespace

void split_memory(Graph& graph, ValueNumbering& values) {
  MemorySplitter(graph).run();
  values.run();
}

}  // namespace vm::opto
