#include "interp/translator/operand_stack.hpp"

#include <algorithm>
#include <functional>

#include "interp/stream.hpp"

namespace vm {

// The types of the values that other blocks leave are not known. Each slot is an entry until an instruction uses it.
void OperandStack::start_block(Operations& operations, uint32_t depth) {
  operations_ = &operations;
  entries_.clear();
  for (uint32_t index = 0; index < depth; index++) entries_.push_back(Operand::in_slot(BasicType::void_, home(index)));
}

bool OperandStack::is_home(uint32_t index) const {
  const Operand& entry = entries_[index];
  return entry.form == Form::none || (entry.form == Form::slot && entry.slot == home(index));
}

Operation& OperandStack::emit(TemplateId id) {
  Operation& operation = operations_->emplace_back();
  operation.id = id;
  operation.place = place_;
  for (uint32_t index = 0; index < std::min(depth(), Site::foldable_depth); index++) {
    if (!is_home(index)) operation.unwritten_homes |= 1U << index;
  }
  return operation;
}

template <typename Predicate>
bool OperandStack::settle_where(uint32_t end, Predicate predicate) {
  bool any = false;
  for (uint32_t index = 0; index < std::min(end, Site::foldable_depth); index++) {
    if (is_home(index) || !predicate(entries_[index])) continue;
    settle(index);
    any = true;
  }
  return any;
}

void OperandStack::settle(uint32_t index) {
  if (is_home(index)) return;
  const Operand value = entries_[index];
  settle_where(index,
               [&](const Operand& below) { return (below.may_fault && value.may_fault) || below.reads(home(index)); });
  // A copy of a slot of unknown type is moved whole.
  const BasicType type = value.type == BasicType::void_ ? BasicType::long_ : value.type;
  Operation& move = emit(move_template(type));
  move.operands[0] = value;
  move.operands[0].type = type;
  move.result = Operand::in_slot(type, home(index));
  if (value.form == Form::sum) {
    move.id = Bytecode::iadd;
    move.operands = {Operand::in_slot(type, value.slot), Operand::constant(type, value.value)};
  }
  entries_[index] = Operand::in_slot(value.type, home(index));
}

void OperandStack::settle_all_but(uint32_t kept) {
  settle_where(depth() - kept, [](const Operand&) { return true; });
}

void OperandStack::settle_heap_reads() { settle_where(depth(), std::mem_fn(&Operand::reads_heap)); }

void OperandStack::settle_for_resolver(uint32_t slots) {
  settle_heap_reads();
  for (uint32_t index = depth() - slots; index < depth(); index++) {
    if (entries_[index].form != Form::slot) settle(index);
  }
}

void OperandStack::list_pending(std::vector<PendingValue>& values) const {
  for (uint32_t index = 0; index < std::min(depth(), Site::foldable_depth); index++) {
    const Operand& entry = entries_[index];
    if (!is_home(index))
      values.push_back({place_, static_cast<uint8_t>(index), entry.form, entry.type, entry.slot, entry.value});
  }
}

void OperandStack::push_entry(Operand value) {
  entries_.push_back(value);
  if (slots_of(value.type) == 2) entries_.emplace_back();
}

void OperandStack::push(Operand value, TemplateId plain) {
  if (leaves_pending_ && depth() < Site::foldable_depth) return push_entry(value);
  finish(plain, depth(), {}, value.type).operands[0] = value;
}

bool OperandStack::can_fold_read(uint32_t slots) const {
  return folds_ && depth() <= Site::foldable_depth &&
         std::all_of(entries_.end() - slots, entries_.end(),
                     [](const Operand& entry) { return entry.form == Form::slot; });
}

bool OperandStack::fold_sum(bool subtracts) {
  if (!leaves_pending_ || !uses(Technique::sum_operands) || peek(1).form != Form::immediate ||
      peek(2).form != Form::slot || peek(2).slot >= first_home_) {
    return false;
  }
  const auto amount = static_cast<uint32_t>(peek(1).value);
  replace(2, {Form::sum, BasicType::int_, 0, peek(2).slot, false, false, subtracts ? -amount : amount});
  return true;
}

void OperandStack::replace(uint32_t slots, Operand value) {
  entries_.resize(depth() - slots);
  push_entry(value);
}

void OperandStack::reinterpret_top(BasicType type) {
  const uint32_t index = depth() - slots_of(type);
  if (entries_[index].form == Form::sum) settle(index);
  entries_[index].type = type;
}

// A read that nothing uses must still fault.
void OperandStack::drop(uint32_t slots) {
  for (uint32_t index = depth() - slots; index < depth(); index++) {
    if (entries_[index].may_fault) settle(index);
  }
  entries_.resize(depth() - slots);
}

void OperandStack::settle_below(const Template& row, uint32_t base) {
  const bool changes_heap = row.has(Template::writes | Template::calls);
  const bool can_leave =
      row.has(Template::can_throw | Template::calls | Template::transfers) ||
      std::any_of(entries_.begin() + base, entries_.end(), [](const Operand& entry) { return entry.may_fault; });
  const bool writes_home = row.forms.result.has(Form::slot);
  settle_where(base, [&](const Operand& entry) {
    return (changes_heap && entry.reads_heap()) || (can_leave && entry.may_fault) ||
           (writes_home && entry.reads(home(base)));
  });
}

Operation& OperandStack::finish(TemplateId id, uint32_t base, std::span<const uint32_t> operand_indices,
                                BasicType result) {
  settle_below(template_of(id), base);
  Operation& operation = emit(id);
  for (size_t i = 0; i < operand_indices.size(); i++) {
    const uint32_t index = operand_indices[i];
    Operand& operand = operation.operands[i] = entries_[index];
    if (operand.form == Form::none) {
      operand = Operand::in_slot(BasicType::void_, home(index));
    } else if (folds_ && index < Site::foldable_depth && is_home(index)) {
      const auto reads_it = [&](const Operand& entry) { return entry.reads(home(index)); };
      operand.is_last_use = std::count_if(entries_.begin() + base, entries_.end(), reads_it) == 1;
    }
  }
  entries_.resize(base);
  if (result != BasicType::void_) push_entry(operation.result = Operand::in_slot(stack_type_of(result), home(base)));
  return operation;
}

Operation& OperandStack::apply(TemplateId id, std::span<const BasicType> operands, BasicType result, bool commutes) {
  std::array<uint32_t, max_operands> indices{};
  uint32_t base = depth();
  for (size_t i = operands.size(); i-- != 0;) {
    indices[i] = base -= slots_of(operands[i]);
    entries_[base].type = stack_type_of(operands[i]);
  }
  if (commutes && entries_[base].form == Form::immediate) std::swap(indices[0], indices[1]);
  const Forms& forms = template_of(id).forms;
  for (size_t i = 0; i < operands.size(); i++) {
    if (!forms.operands[i].has(entries_[indices[i]].form)) settle(indices[i]);
  }
  return finish(id, base, std::span(indices).first(operands.size()), result);
}

Operation& OperandStack::apply_to_slots(TemplateId id, uint32_t slots, BasicType result) {
  const Forms& forms = template_of(id).forms;
  const uint32_t base = depth() - slots;
  for (uint32_t index = base; index < depth() && forms.operand_count == 0; index++) settle(index);
  std::array<uint32_t, max_operands> indices{};
  for (uint32_t i = 0; i < forms.operand_count; i++) {
    const Operand& entry = entries_[indices[i] = base + i];
    if (!forms.operands[i].has(entry.form) || (entry.form != Form::slot && slots_of(entry.type) == 2)) settle(base + i);
  }
  return finish(id, base, std::span(indices).first(forms.operand_count), result);
}

Operation* OperandStack::producer_of_top(uint32_t slots) {
  if (!folds_ || operations_->empty() || peek(slots).form != Form::slot || !is_home(depth() - slots)) return nullptr;
  Operation& last = operations_->back();
  return last.result.form == Form::slot && last.result.slot == peek(slots).slot ? &last : nullptr;
}

// A handler could see the local, so faults that come earlier in the bytecode must come first.
bool OperandStack::settle_before_writing_local(uint32_t local, uint32_t slots, uint32_t end) {
  return settle_where(end, [&](const Operand& entry) {
    return entry.may_fault || entry.reads(local) || entry.reads(local + slots - 1);
  });
}

void OperandStack::store_local(BasicType type, uint32_t local, TemplateId plain) {
  const uint32_t slots = slots_of(type);
  bool has_settled = settle_before_writing_local(local, slots, depth() - slots);
  if (peek(slots).form == Form::sum) {
    settle(depth() - slots);
    has_settled = false;
  }
  const Operand value = peek(slots);
  Operation* last = folds_ && uses(Technique::store_folding) && !operations_->empty() ? &operations_->back() : nullptr;
  if (last != nullptr && !has_settled && depth() <= Site::foldable_depth && value.form == Form::slot &&
      value.slot >= first_home_ && last->result.form == Form::slot && last->result.slot == value.slot) {
    // The local becomes the destination, and whatever else wanted the value reads it there.
    last->result.slot = local;
    entries_.resize(depth() - slots);
    for (Operand& entry : entries_) {
      if (entry.form == Form::element && entry.value == value.slot) entry.value = local;
      if (entry.reads(value.slot)) entry.slot = local;
    }
    return;
  }
  apply(folds_ ? move_template(type) : plain, {type}, BasicType::void_).result = Operand::in_slot(type, local);
}

void OperandStack::increment_local(uint32_t local, int32_t amount, TemplateId plain) {
  const bool was_just_loaded =
      depth() != 0 && peek(1).form == Form::slot && peek(1).slot == local && uses(Technique::increment_fusion);
  if (was_just_loaded) entries_.pop_back();
  settle_before_writing_local(local, 1, depth());
  Operation& operation = was_just_loaded ? apply(Quick::load_then_increment, {}, BasicType::int_) : emit(plain);
  operation.words = layout::Increment{frame_offset(local), amount};
}

bool OperandStack::fold_field_store(BasicType type, uint32_t offset) {
  const uint32_t slots = slots_of(type);
  Operation* producer = producer_of_top(slots);
  const Operand object = peek(slots + 1);
  if (producer == nullptr || !uses(Technique::store_folding) || producer->result.type != type ||
      !template_of(producer->id).forms.result.has(Form::field) || object.form != Form::slot ||
      std::any_of(entries_.begin(), entries_.end(), std::mem_fn(&Operand::reads_heap))) {
    return false;
  }
  producer->result = Operand::field(type, place_.bci, object.slot, offset);
  entries_.resize(depth() - slots - 1);
  return true;
}

void OperandStack::shuffle(Bytecode code) {
  if (leaves_pending_ && fold_shuffle(code)) return;
  const BytecodeInfo& row = info(code);
  const uint32_t base = depth() - row.popped_slots;
  settle_all_but(0);
  emit(code).words = layout::Shuffle{frame_offset(home(base))};
  entries_.resize(base);
  while (depth() < base + row.pushed_slots) push_entry(Operand::in_slot(BasicType::void_, home(depth())));
}

bool OperandStack::fold_shuffle(Bytecode code) {
  const uint32_t popped = info(code).popped_slots;
  const uint32_t pushed = info(code).pushed_slots;
  if (pushed == 0) {
    drop(popped);
    return true;
  }
  if (code == Bytecode::swap || depth() + pushed - popped > Site::foldable_depth) return false;
  const uint32_t copied = pushed - popped;
  return fold_duplicate_under(copied, popped - copied);
}

// Copies the top `slots` to below the `skipped` ones under them.
bool OperandStack::fold_duplicate_under(uint32_t slots, uint32_t skipped) {
  const uint32_t top = depth() - slots;
  const uint32_t base = top - skipped;
  if (skipped == 0) {
    for (uint32_t index = top; index < top + slots; index++) {
      if (entries_[index].reads_heap()) settle(index);
    }
    for (uint32_t index = top; index < top + slots; index++) entries_.push_back(Operand(entries_[index]));
    return true;
  }

  // The skipped entries move up, which costs nothing if they do not depend on the homes that they leave.
  const auto is_movable = [&](const Operand& entry) {
    return !entry.reads_heap() && (entry.form != Form::slot || entry.slot < home(base));
  };
  const Operand value = entries_[top];
  if (slots_of(value.type) != slots || !std::all_of(entries_.begin() + base, entries_.begin() + top, is_movable))
    return false;
  settle_where(base, [&](const Operand& entry) {
    return entry.reads(home(base)) || entry.reads(home(base + slots - 1)) || (entry.may_fault && value.may_fault);
  });
  Operation* producer = producer_of_top(slots);
  std::rotate(entries_.begin() + base, entries_.begin() + top, entries_.end());
  if (producer != nullptr) {
    entries_[base].slot = producer->result.slot = home(base);
  } else if (!is_movable(value)) {
    settle(base);
  }
  push_entry(Operand(entries_[base]));
  return true;
}

}  // namespace vm
