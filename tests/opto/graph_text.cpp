#include "opto/graph_text.hpp"

#include "base/format.hpp"
#include "object/klass.hpp"
#include "opto/code/runtime_calls.hpp"
#include "opto/graph/graph_dump.hpp"
#include "opto/graph/guards.hpp"
#include "opto/passes/code_motion.hpp"

namespace vm::opto {
namespace {

class GraphPrinter {
 public:
  explicit GraphPrinter(const Graph& graph) : graph_(graph), flow_(graph) { schedule(graph, flow_); }

  std::string run() {
    for (const BasicBlock* block : flow_.blocks) list_block(*block);
    std::string text;
    for (const Node* node : lines_) text += line(*node) + '\n';
    return text;
  }

 private:
  // The schedule leaves out memory phis, casts and anchors. Those go after their merge, or before their first use.
  void list_block(const BasicBlock& block) {
    lines_.push_back(block.head());
    for (const Node* node : graph_.nodes()) {
      const bool is_pinned = node->op == Op::phi || node->op == Op::parameter;
      if (is_pinned && node->is_used() && node->control() == block.head()) lines_.push_back(node);
    }
    for (const Node* node : block.nodes) {
      if (is_listed(node)) continue;
      list_casts_of(*node);
      lines_.push_back(node);
    }
    for (const BasicBlock* successor : block.successors) {
      if (!successor->head()->is_merge()) continue;
      const size_t edge = std::ranges::find(successor->predecessors, &block) - successor->predecessors.begin();
      for (const Node* phi : phis_of(successor->head())) list_if_cast(phi->operand(edge));
    }
  }

  void list_casts_of(const Node& node) {
    for (size_t i = 0; i < node.input_count(); i++) list_if_cast(node.input(i));
    if (node.op == Op::check) list_casts_of(*node.as<TestNode>().trap);
  }

  void list_if_cast(const Node* node) {
    if (node == nullptr || (node->op != Op::cast && node->op != Op::anchor && !node->describes_frame()) ||
        is_listed(node))
      return;
    list_casts_of(*node);
    if (!node->describes_frame()) lines_.push_back(node);
  }

  bool is_listed(const Node* node) const { return std::ranges::count(lines_, node) != 0; }

  std::string name(const Node* node) const {
    if (node == nullptr) return "-";
    if (node->op == Op::virtual_object) return "virtual";
    if (node->op != Op::constant) return format("n{}", std::ranges::find(lines_, node) - lines_.begin());
    const std::string type = node->type.to_string();
    return type.substr(type.rfind(' ') + 1);
  }

  // A class is an address, which changes from run to run.
  std::string operand_name(const Node& node, size_t index) const {
    const Node* operand = node.operand(index);
    const bool is_type_test = (node.op == Op::if_ || node.op == Op::check) && node.as<TestNode>().test.is_type_test;
    const bool allocates = node.op == Op::call && node.as<CallNode>().function == &runtime::new_array;
    if (operand->op != Op::constant || !(index == 1 ? is_type_test : allocates)) return name(operand);
    return from_low<Klass>(static_cast<LowAddress>(operand->type.low))->external_name();
  }

  std::string state_text(const StateNode* state) const {
    if (state == nullptr) return "";
    const size_t locals = state->method->code().max_locals;
    size_t shown_locals = locals;
    while (shown_locals != 0 && state->operand(shown_locals - 1) == nullptr) shown_locals--;
    std::string slots;
    for (size_t i = 0; i < state->operand_count(); i++) {
      if (i == locals) slots += " |";
      if (i < shown_locals || i >= locals) slots += ' ' + name(state->operand(i));
    }
    std::string objects;
    for (const ObjectStateNode* object = state->objects(); object != nullptr; object = object->next()) {
      std::string values = object->locks != HeldLocks() ? " locked" : "";
      for (size_t i = 0; i < object->operand_count(); i++)
        values += object->operand(i) != nullptr ? ' ' + name(object->operand(i)) : "";
      objects += format(" {{{}}}", values.erase(0, 1));
    }
    return format("{} @{}[{}]{}", state_text(state->caller()), state->bci, slots.erase(0, 1), objects);
  }

  std::string edge(const char* role, const Node* input) const {
    return input == nullptr || input == graph_.start() ? "" : format(" {}={}", role, name(input));
  }

  std::string line(const Node& node) const {
    const std::string description = describe_node(node);
    const bool starts_block = node.has(OpInfo::fixed) && flow_.block_of(&node)->head() == &node;
    std::string text = format("{}{} {}", starts_block ? "" : "  ", name(&node),
                              description.substr(0, std::min(description.find(','), description.find(" @"))));
    for (size_t i = 0; i < node.operand_count(); i++) {
      if (node.operand(i) != nullptr) text += ' ' + operand_name(node, i);
    }
    if (node.op == Op::projection || node.op == Op::anchor) text += ' ' + name(node.control());
    if (const std::optional<size_t> index = guard_index_of(node)) text += edge("guard", node.input(*index));
    if (node.op == Op::load) text += edge("memory", node.memory()) + edge("until", node.control());
    const Node& effect = node.op == Op::check ? *node.as<TestNode>().trap : node;
    if (effect.has(OpInfo::ordered)) text += edge("io", effect.io()) + edge("memory", effect.memory());
    return effect.has(OpInfo::stateful) ? text + state_text(effect.state()) : text;
  }

  const Graph& graph_;
  ControlFlow flow_;
  std::vector<const Node*> lines_;
};

}  // namespace

std::string graph_text(const Graph& graph) { return GraphPrinter(graph).run(); }

}  // namespace vm::opto
