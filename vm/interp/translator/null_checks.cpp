// A forward data flow of the slots that cannot hold null. What the test before a loop has found holds inside it.
#include <bitset>
#include <optional>

#include "interp/translator/tuning_passes.hpp"

namespace vm {
namespace {

class NonNullSlots {
 public:
  bool has(uint32_t slot) const { return slot < slots_.size() && slots_[slot]; }
  void set(uint32_t slot, bool is_not_null) {
    if (slot < slots_.size()) slots_[slot] = is_not_null;
  }
  void forget_from(uint32_t slot) { slots_ &= ~(~Bits() << slot); }
  // True if that has changed it.
  bool intersect(const NonNullSlots& other) {
    const Bits before = slots_;
    slots_ &= other.slots_;
    return slots_ != before;
  }

 private:
  using Bits = std::bitset<128>;

  Bits slots_;
};

bool makes_object(TemplateId id) { return id == Quick::new_instance || id == Quick::new_array; }

// In the order in which a codelet checks: its operands' forms, its first operand, and its result's form.
void execute(const Program& program, const Operation& operation, NonNullSlots& known, Tuning& tuning) {
  const auto reach_object = [&](const Operand& operand, Access& access) {
    if (!operand.reads_heap()) return;
    access.is_not_null = !operand.may_fault || known.has(operand.slot);
    known.set(operand.slot, true);
  };
  for (size_t i = 0; i < max_operands; i++) reach_object(operation.operands[i], tuning.operands[i]);
  const Operand& first = operation.operands[0];
  if (first.form == Form::slot && traits_of(operation.id).checks_first_operand) {
    tuning.operands[0].is_not_null = known.has(first.slot);
    known.set(first.slot, true);
  }
  reach_object(operation.result, tuning.result);

  const bool copies = (is_move(operation) || operation.id == Quick::check_cast) && first.form == Form::slot;
  if (operation.result.form == Form::slot)
    known.set(operation.result.slot, copies ? known.has(first.slot) : makes_object(operation.id));
  if (operation.id.is_bytecode() && info(operation.id.bytecode()).kind == BytecodeKind::shuffle)
    known.forget_from(program.method.code().max_locals);
  if (operation.id == Bytecode::jsr || operation.id == Bytecode::jsr_w)
    known.forget_from(program.method.code().max_locals);
}

// Whether the branch's operand is known not to be null on the way that it takes, or on the other.
bool proves_object(const Operation& branch, bool is_taken) {
  if (branch.operands[0].form != Form::slot) return false;
  const TemplateId if_instance(Fused::test_instance, is_taken ? Condition::not_equal : Condition::equal);
  return branch.id == (is_taken ? Bytecode::ifne : Bytecode::ifeq) || branch.id == if_instance;
}

class NullFlow {
 public:
  explicit NullFlow(const BlockGraph& graph)
      : graph_(graph), at_start_(graph.nodes.size()), has_changed_(graph.nodes.size()) {
    NonNullSlots at_entry;
    at_entry.set(0, graph.program.keeps_receiver);
    for (const BlockGraph::Node& node : graph.nodes) {
      if (node.block.number == 0 || node.block.is_handler) flow_to(node.id, at_entry);
    }
  }

  // False if it would take too long.
  bool solve() {
    constexpr int most_sweeps = 8;
    for (int sweep = 0; sweep < most_sweeps && !is_solved_; sweep++) {
      is_solved_ = true;
      for (const BlockGraph::Node& node : graph_.nodes) {
        if (!has_changed_[node.block.number]) continue;
        has_changed_[node.block.number] = false;
        flow_through(node.block);
      }
    }
    return is_solved_;
  }

  void apply(Block& block) const {
    if (!at_start_[block.number] || !is_hot(block)) return;
    NonNullSlots known = *at_start_[block.number];
    for (const Operation& operation : block.operations)
      execute(graph_.program, operation, known, operation.plan->tuning());
    std::erase_if(block.operations, [](const Operation& operation) {
      return operation.id == Quick::check_not_null && operation.plan->tuning().operands[0].is_not_null;
    });
  }

 private:
  void flow_to(BlockId target, const NonNullSlots& known) {
    const uint32_t number = graph_[target].number;
    if (at_start_[number] && !at_start_[number]->intersect(known)) return;
    if (!at_start_[number]) at_start_[number] = known;
    has_changed_[number] = true;
    is_solved_ = false;
  }

  void flow_through(const Block& block) {
    NonNullSlots known = *at_start_[block.number];
    Tuning unused;
    for (const Operation& operation : block.operations) {
      if (operation.retry) flow_to(*operation.retry, known);
      execute(graph_.program, operation, known, unused);
      if (!operation.target) continue;
      NonNullSlots if_taken = known;
      if (proves_object(operation, true)) if_taken.set(operation.operands[0].slot, true);
      if (proves_object(operation, false)) known.set(operation.operands[0].slot, true);
      for_each_target(graph_.program, operation, [&](BlockId target) { flow_to(target, if_taken); });
    }
    if (block.next) flow_to(*block.next, known);
  }

  const BlockGraph& graph_;
  std::vector<std::optional<NonNullSlots>> at_start_;  // By the block's number.
  std::vector<bool> has_changed_;
  bool is_solved_ = false;
};

}  // namespace

void remove_null_checks(const BlockGraph& graph) {
  NullFlow flow(graph);
  if (!flow.solve()) return;
  for (const BlockGraph::Node& node : graph.nodes) flow.apply(node.block);
}

}  // namespace vm
