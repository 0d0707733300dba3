#pragma once

#include <span>
#include <vector>

#include "base/settings/techniques.hpp"
#include "interp/template_table.hpp"
#include "interp/translator/operation.hpp"

namespace vm {

// The operand stack while a block is translated, and the block's operations so far.
//
// An entry is either in its home slot or *pending*: a constant, or a read that will be folded into whatever uses it.
// A pending read is carried out, or *settled*, before anything that could change its value or its place among the
// faults. A pending entry may read the home of an entry below it. An array element may also read the home just above
// its own, where its index was.
class OperandStack {
 public:
  OperandStack(uint32_t first_home, bool folds) : first_home_(first_home), folds_(folds) {}

  void start_block(Operations& operations, uint32_t depth);
  void start_bytecode(Place place) { place_ = place; }

  uint32_t depth() const { return static_cast<uint32_t>(entries_.size()); }
  uint32_t home(uint32_t index) const { return first_home_ + index; }
  // `slots_down` counts from 1, the top slot.
  const Operand& peek(uint32_t slots_down) const { return entries_[depth() - slots_down]; }

  // Leaves the value pending if it can, and otherwise loads it with `plain`.
  void push(Operand value, TemplateId plain);
  // Whether a read of the heap may take the place of these top slots.
  bool can_fold_read(uint32_t slots) const;
  // Leaves a local plus or minus a constant pending, if the top two are those.
  bool fold_sum(bool subtracts);
  void replace(uint32_t slots, Operand value);
  void reinterpret_top(BasicType type);
  void drop(uint32_t slots);

  // Emits an operation that pops operands of these types, and pushes a result unless that is void.
  // With `commutes`, the two operands may change places.
  Operation& apply(TemplateId id, std::span<const BasicType> operands, BasicType result, bool commutes = false);
  Operation& apply(TemplateId id, std::initializer_list<BasicType> operands, BasicType result, bool commutes = false) {
    return apply(id, std::span(operands.begin(), operands.size()), result, commutes);
  }
  // Emits an operation that finds its operands in their homes, or, if its Template has operands, each slot as one.
  Operation& apply_to_slots(TemplateId id, uint32_t slots, BasicType result);

  void store_local(BasicType type, uint32_t local, TemplateId plain);
  void increment_local(uint32_t local, int32_t amount, TemplateId plain);
  // Makes the field the destination of the operation that has just computed the value, if it can be.
  bool fold_field_store(BasicType type, uint32_t offset);
  void shuffle(Bytecode code);

  // Puts all but the top `kept` slots in their homes.
  void settle_all_but(uint32_t kept);
  void settle_heap_reads();
  // The top `slots` may then be in any slot of the frame, but nowhere else.
  void settle_for_resolver(uint32_t slots);
  void list_pending(std::vector<PendingValue>& values) const;
  // The last operation, if the top value is its result and has no other use.
  Operation* producer_of_top(uint32_t slots);

 private:
  bool is_home(uint32_t index) const;
  void settle(uint32_t index);
  template <typename Predicate>
  bool settle_where(uint32_t end, Predicate predicate);
  bool settle_before_writing_local(uint32_t local, uint32_t slots, uint32_t end);
  Operation& emit(TemplateId id);
  Operation& finish(TemplateId id, uint32_t base, std::span<const uint32_t> operand_indices, BasicType result);
  void settle_below(const Template& row, uint32_t base);
  void push_entry(Operand value);
  bool fold_shuffle(Bytecode code);
  bool fold_duplicate_under(uint32_t slots, uint32_t skipped);

  uint32_t first_home_;
  bool folds_;
  bool leaves_pending_ = folds_ && uses(Technique::pending_operands);
  Place place_;
  std::vector<Operand> entries_;  // The second slot of a long or a double has the form `none`.
  Operations* operations_ = nullptr;
};

}  // namespace vm
