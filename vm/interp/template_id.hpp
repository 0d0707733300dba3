#pragma once

#include <cstdint>

#include "arch/macro_assembler.hpp"
#include "base/memory/memory_order.hpp"
#include "bytecode/basic_type.hpp"
#include "bytecode/bytecodes.hpp"
#include "interp/template.hpp"

namespace vm {

// The Templates that the translator's own code names: those that stand in for a resolved bytecode, and a method's
// housekeeping. Superinstructions and library methods need no enumerator: see TemplateTable::named().
enum class Quick : uint16_t {
  load_root,
  load_bits,
  new_instance,
  register_finalizer,
  new_array,
  new_multi_array,
  check_cast,
  instance_of,
  check_receiver,
  load_then_increment,
  check_frame,
  count_block,
  count_heat,
  charge,
  charge_steps,
  charge_at_access,
  note_run,
  note_run_in_frame,
  count_run,
  profile_call,
  profile_loop,
  profile_block,
  profile_receiver,
  lock_receiver,
  lock_class,
  unlock_method,
  check_unlocked,
  enter_gate,
  leave_gate,
  probe,
  probe_callback,
  probe_frame,
  probe_static_read,
  probe_read,
  probe_write,
  count_allocation,
  get_low_bit,
  check_not_null,
  load_pins,
  count,
};

// One Template for each type.
enum class Typed : uint16_t {
  get_field,
  get_volatile_field,
  put_field,
  put_volatile_field,
  get_static,
  get_volatile_static,
  put_static,
  put_volatile_static,
  return_narrow,
  count,
};

// Only a weakly ordered machine has Templates for volatile reads. On another, the plain ones serve.
template <typename Id>
constexpr Id volatile_read(Id acquiring, Id plain) {
  return is_weakly_ordered ? acquiring : plain;
}

// A test and the branch on its result: one Template for each of the six conditions that makes sense.
// The floating ones come in pairs, by whether NaN takes the branch.
enum class Fused : uint16_t {
  compare_long,
  compare_float,
  compare_float_or_nan,
  compare_double,
  compare_double_or_nan,
  test_bits,
  test_byte_field,
  test_low_bit,
  test_instance,
  test_class,
  test_method,
  count,
};

// The other of a floating pair. Any other family is unchanged.
constexpr Fused with_nan_reversed(Fused family) {
  switch (family) {
    case Fused::compare_float: return Fused::compare_float_or_nan;
    case Fused::compare_float_or_nan: return Fused::compare_float;
    case Fused::compare_double: return Fused::compare_double_or_nan;
    case Fused::compare_double_or_nan: return Fused::compare_double;
    default: return family;
  }
}

// One Template for each number of argument slots up to max_operands, and one for more.
enum class CallKind : uint16_t {
  static_,
  direct,  // with a receiver
  vtable,
  selector,
  linked_static,  // with an appendix
  linked_direct,
  invoke_basic,  // These two do their linker's work themselves.
  link_to_static,
  count,
};

// Its fixed words start with a layout::LinkedCallee.
constexpr bool is_linked(CallKind kind) { return kind >= CallKind::linked_static; }

constexpr bool takes_receiver(CallKind kind) {
  return kind != CallKind::static_ && kind != CallKind::linked_static && kind != CallKind::link_to_static;
}

// A row of the TemplateTable.
class TemplateId {
  static constexpr uint16_t types = 9, conditions = 6, arities = max_operands + 2;
  static constexpr uint16_t first_wide = bytecode_count;
  static constexpr uint16_t first_quick = first_wide + bytecode_count;
  static constexpr uint16_t first_typed = first_quick + static_cast<uint16_t>(Quick::count);
  static constexpr uint16_t first_fused = first_typed + static_cast<uint16_t>(Typed::count) * types;
  static constexpr uint16_t first_call = first_fused + static_cast<uint16_t>(Fused::count) * conditions;

 public:
  // The rows that have only a name come after these.
  static constexpr uint16_t first_named = first_call + static_cast<uint16_t>(CallKind::count) * arities;

  constexpr TemplateId() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr TemplateId(Bytecode code) : index_(static_cast<uint16_t>(code)) {}
  constexpr TemplateId(Quick quick) : index_(first_quick + static_cast<uint16_t>(quick)) {}
  // NOLINTEND(google-explicit-constructor)
  constexpr TemplateId(Typed family, BasicType type)
      : index_(first_typed + static_cast<int>(family) * types + static_cast<int>(type) -
               static_cast<int>(BasicType::boolean)) {}
  constexpr TemplateId(Fused family, Condition condition)
      : index_(first_fused + static_cast<int>(family) * conditions + static_cast<int>(condition)) {}
  constexpr TemplateId(CallKind kind, uint32_t argument_slots)
      : index_(first_call + static_cast<int>(kind) * arities +
               (argument_slots > max_operands ? arities - 1 : argument_slots)) {}
  static constexpr TemplateId wide(Bytecode code) { return at(first_wide + static_cast<uint16_t>(code)); }
  static constexpr TemplateId at(uint32_t index) {
    TemplateId id;
    id.index_ = static_cast<uint16_t>(index);
    return id;
  }

  constexpr uint16_t index() const { return index_; }
  constexpr bool is_bytecode() const { return index_ < first_quick; }
  constexpr bool is_wide() const { return index_ >= first_wide && index_ < first_quick; }
  // If is_bytecode().
  constexpr Bytecode bytecode() const { return static_cast<Bytecode>(is_wide() ? index_ - first_wide : index_); }
  constexpr bool is_call() const { return index_ >= first_call && index_ < first_named; }
  // If is_call().
  constexpr CallKind call_kind() const { return static_cast<CallKind>((index_ - first_call) / arities); }
  constexpr bool operator==(const TemplateId&) const = default;

  // Of a conditional branch: the one that branches exactly when this does not.
  TemplateId opposite_branch() const {
    if (is_bytecode()) return vm::opposite_branch(bytecode());
    const auto family = static_cast<Fused>((index_ - first_fused) / conditions);
    const auto condition = static_cast<Condition>((index_ - first_fused) % conditions);
    return {with_nan_reversed(family), opposite(condition)};
  }

 private:
  uint16_t index_ = 0;
};

}  // namespace vm
