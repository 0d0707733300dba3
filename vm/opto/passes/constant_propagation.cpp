// Sparse conditional constant propagation (SCCP), over ranges and classes. It is optimistic: a node is unreachable and
// has no values until an input shows otherwise, and types only widen. So it finds facts that hold around a loop, which
// value numbering cannot. At the fixed point, it removes what was never reached.
#include <algorithm>
#include <optional>
#include <vector>

#include "opto/graph/typing.hpp"
#include "opto/passes/passes.hpp"

namespace vm::opto {
namespace {

class Propagation {
 public:
  Propagation(Graph& graph, ValueNumbering& values) : graph_(graph), values_(values), facts_(graph.size()) {}

  void run() {
    for (Node* node : graph_.nodes()) {
      if (!node->is_removed && (node->input_count() == 0 || node == graph_.start())) enqueue(node);
    }
    for (size_t next = 0; next < worklist_.size(); next++) {
      facts_[worklist_[next]->id].is_queued = false;
      visit(worklist_[next]);
    }
    const std::vector<Node*> nodes = graph_.nodes();
    for (Node* node : nodes) {
      if (node->is_merge() && !node->is_removed && is_reached(node)) drop_unreached_inputs(node);
    }
    for (Node* node : nodes) {
      // The meet of two array classes can be wider than the type that the node already had.
      if (is_reached(node) && !node->has(OpInfo::fixed)) node->type = join(type_of(node), node->type);
    }
    for (Node* node : nodes) {
      if (!node->is_removed) apply(node);
    }
    values_.run();
  }

 private:
  struct Fact {
    bool is_reached = false;  // False is the top of the lattice, and `type` is then unused.
    bool is_queued = false;
    uint8_t changes = 0;  // Of a loop's phi.
    Type type;
  };

  bool is_reached(const Node* node) const { return facts_[node->id].is_reached; }
  const Type& type_of(const Node* node) const { return facts_[node->id].type; }
  bool has_operands(const Node* node) const { return is_reached(node->left()) && is_reached(node->right()); }

  void enqueue(Node* node) {
    if (node->describes_frame() || node->op == Op::root || facts_[node->id].is_queued) return;
    facts_[node->id].is_queued = true;
    worklist_.push_back(node);
  }

  // No fact flows along an I/O edge.
  void enqueue_users(const Node* node) {
    for (const Edge& use : node->uses()) {
      if (!use.user->has(OpInfo::ordered) || use.index() != Node::io_index) enqueue(use.user);
    }
  }

  std::optional<bool> outcome_of(const Node* node) const {
    const Test test = node->as<TestNode>().test;
    return decide(test, type_of(node->left()), type_of(node->right()));
  }

  // Whether the control edge from `node` to `next` is executable.
  bool flows(const Node* node, const Node* next) const {
    if (!is_reached(node)) return false;
    if (!node->is_test()) return true;
    if (!has_operands(node)) return false;
    if (node->op == Op::switch_) {
      const auto& branch = node->as<SwitchNode>();
      const Type& key = type_of(branch.key());
      return !key.is_constant() ||
             branch.projection_for(static_cast<int32_t>(key.low)) == next->as<ProjectionNode>().index;
    }
    const bool needs_truth = node->op == Op::if_ ? next->as<ProjectionNode>().index == ProjectionNode::if_true
                                                 : next != node->as<TestNode>().trap;
    return outcome_of(node).value_or(needs_truth) == needs_truth;
  }

  // The node's type from the facts so far, or nothing if it is not reached yet.
  std::optional<Type> evaluate(const Node* node) const {
    if (node->op == Op::start || node->input_count() == 0) return node->type;
    if (node->has(OpInfo::pure) && node->op != Op::anchor) {
      for (size_t i = 0; i < node->operand_count(); i++) {
        if (!is_reached(node->operand(i))) return {};
      }
      return infer_type(*node, type_of(node->left()), type_of(node->right()));
    }
    if (node->op != Op::phi && !node->is_merge()) {
      const bool is_live = node->has(OpInfo::fixed) ? flows(node->control(), node) : is_reached(node->control());
      return is_live ? std::optional(node->type) : std::nullopt;
    }
    const Node* region = node->is_merge() ? node : node->control();
    std::optional<Type> type;
    for (size_t i = 0; i < region->input_count(); i++) {
      if (!flows(region->input(i), region)) continue;
      if (node->kind() == BasicType::void_) return node->type;
      if (is_reached(node->operand(i)))
        type = meet(type_of(node->operand(i)), type.value_or(type_of(node->operand(i))));
    }
    return type ? std::optional(join(*type, node->type)) : std::nullopt;
  }

  // Widening: a bound that keeps moving jumps to its limit, so that a loop converges in a few rounds. The lower bound
  // stops at zero first, since range checks depend on that.
  static Type widened(Type type, const Type& old, const Type& limits) {
    if (type.low < old.low) type.low = std::max(limits.low, type.low >= 0 ? 0 : limits.low);
    if (type.high > old.high) type.high = limits.high;
    return type;
  }

  void visit(Node* node) {
    Fact& fact = facts_[node->id];
    std::optional<Type> type = evaluate(node);
    if (!type) return;
    if (fact.is_reached) type = meet(*type, fact.type);
    // A merge or a test has no value of its own, but its users depend on its inputs, so they are always visited again.
    const bool is_junction = node->is_merge() || node->is_test() || node->op == Op::never_branch;
    if (fact.is_reached && *type == fact.type && !is_junction) return;
    if (node->op == Op::phi && node->control()->op == Op::loop && fact.changes++ >= 2 && !fact.type.is_null()) {
      type = meet(*type, widened(*type, fact.type, node->type));
    }
    fact.is_reached = true;
    fact.type = *type;
    enqueue_users(node);
  }

  void drop_unreached_inputs(Node* region) {
    for (size_t i = region->input_count(); i-- != 0;) {
      if (flows(region->input(i), region)) continue;
      for (Node* phi : phis_of(region)) phi->remove_input(phi->info().first_operand + i);
      region->remove_input(i);
    }
  }

  void apply(Node* node) {
    if (node->op == Op::root || node->describes_frame() || node->op == Op::parameter) return;
    if (!is_reached(node)) return graph_.remove(node);
    if (node->op == Op::phi && node->type.is_constant()) {
      graph_.replace(node, values_.constant(node->type));
    } else if (node->op == Op::check) {
      settle_check(node->as<TestNode>());
    } else if (node->op == Op::if_ || node->op == Op::switch_) {
      settle_branch(node);
    } else if (node->is_merge() && node->input_count() == 1) {
      graph_.dissolve(node);
    }
  }

  // A check that always passes is removed, and one that always fails leaves only its trap.
  void settle_check(TestNode& check) {
    if (!is_reached(check.trap)) return values_.remove_test(&check, check.control());
    const Node* next = check.successor();
    if (next == nullptr || !is_reached(next)) graph_.replace(&check, check.control());
  }

  void settle_branch(const Node* branch) {
    Node* taken = nullptr;
    for (const Edge& use : branch->uses()) {
      if (!is_reached(use.user)) continue;
      if (taken != nullptr) return;
      taken = use.user;
    }
    values_.remove_test(taken, branch->control());
  }

  Graph& graph_;
  ValueNumbering& values_;
  std::vector<Fact> facts_;
  std::vector<Node*> worklist_;
};

}  // namespace

void propagate_constants(Graph& graph, ValueNumbering& values) { Propagation(graph, values).run(); }

}  // namespace vm::opto
