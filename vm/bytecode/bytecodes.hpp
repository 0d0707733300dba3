#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "bytecode/basic_type.hpp"
#include "bytecode/operators.hpp"

namespace vm {

// In opcode order (JVMS 7).
// clang-format off
enum class Bytecode : uint8_t {
  nop, aconst_null, iconst_m1, iconst_0, iconst_1, iconst_2, iconst_3, iconst_4, iconst_5, lconst_0, lconst_1,
  fconst_0, fconst_1, fconst_2, dconst_0, dconst_1, bipush, sipush, ldc, ldc_w, ldc2_w, iload, lload, fload, dload,
  aload, iload_0, iload_1, iload_2, iload_3, lload_0, lload_1, lload_2, lload_3, fload_0, fload_1, fload_2, fload_3,
  dload_0, dload_1, dload_2, dload_3, aload_0, aload_1, aload_2, aload_3, iaload, laload, faload, daload, aaload,
  baload, caload, saload, istore, lstore, fstore, dstore, astore, istore_0, istore_1, istore_2, istore_3, lstore_0,
  lstore_1, lstore_2, lstore_3, fstore_0, fstore_1, fstore_2, fstore_3, dstore_0, dstore_1, dstore_2, dstore_3,
  astore_0, astore_1, astore_2, astore_3, iastore, lastore, fastore, dastore, aastore, bastore, castore, sastore, pop,
  pop2, dup, dup_x1, dup_x2, dup2, dup2_x1, dup2_x2, swap, iadd, ladd, fadd, dadd, isub, lsub, fsub, dsub, imul, lmul,
  fmul, dmul, idiv, ldiv, fdiv, ddiv, irem, lrem, frem, drem, ineg, lneg, fneg, dneg, ishl, lshl, ishr, lshr, iushr,
  lushr, iand, land, ior, lor, ixor, lxor, iinc, i2l, i2f, i2d, l2i, l2f, l2d, f2i, f2l, f2d, d2i, d2l, d2f, i2b, i2c,
  i2s, lcmp, fcmpl, fcmpg, dcmpl, dcmpg, ifeq, ifne, iflt, ifge, ifgt, ifle, if_icmpeq, if_icmpne, if_icmplt,
  if_icmpge, if_icmpgt, if_icmple, if_acmpeq, if_acmpne, goto_, jsr, ret, tableswitch, lookupswitch, ireturn, lreturn,
  freturn, dreturn, areturn, return_, getstatic, putstatic, getfield, putfield, invokevirtual, invokespecial,
  invokestatic, invokeinterface, invokedynamic, new_, newarray, anewarray, arraylength, athrow, checkcast, instanceof,
  monitorenter, monitorexit, wide, multianewarray, ifnull, ifnonnull, goto_w, jsr_w
};
// clang-format on

inline constexpr size_t bytecode_count = static_cast<size_t>(Bytecode::jsr_w) + 1;

// What follows the opcode.
enum class OperandFormat : uint8_t {
  none,
  implied_local,   // nothing; the opcode names the local
  local,           // u1 index, u2 after `wide`
  increment,       // u1 index and s1 amount, twice as long after `wide`
  byte,            // s1
  short_,          // s2
  array_type,      // u1 BasicType
  pool_byte,       // u1 constant-pool index
  pool,            // u2 constant-pool index
  interface_call,  // u2 constant-pool index, u1 argument slots, a zero
  dynamic_call,    // u2 constant-pool index, two zeros
  multi_array,     // u2 constant-pool index, u1 dimensions
  branch,          // s2 offset
  far_branch,      // s4 offset
  table_switch,
  lookup_switch,
  wide,
};

// The families of instructions. A reader of bytecode switches on this, and then asks the other columns.
enum class BytecodeKind : uint8_t {
  nop,
  constant,       // in the opcode or just after it
  pool_constant,  // ldc
  load,           // from a local
  store,          // to a local
  increment,
  array_load,
  array_store,
  shuffle,     // drops, copies or reorders stack slots, whatever they hold
  arithmetic,  // of two operands
  negation,
  conversion,
  comparison,  // gives -1, 0 or 1
  branch,      // conditional
  jump,
  switch_,
  subroutine_call,
  subroutine_return,
  return_,
  throw_,
  field_load,
  field_store,
  invoke,
  new_object,
  new_array,
  array_length,
  type_test,
  monitor,
  prefix,  // wide
};

// The operand that is part of an opcode: the 2 of iload_2, the "less" of iflt.
struct ImpliedOperand {
  int8_t constant = 0;     // Of a constant.
  uint8_t local = 0;       // Of a load or a store.
  Arithmetic operation{};  // Of arithmetic.
  int8_t if_nan = 0;       // What a floating comparison gives when an operand is NaN.
  Condition condition{};   // Of a branch. One that pops a single operand compares it with zero or null.
};

// A row of the table: all that an opcode says about an instruction.
struct BytecodeInfo {
  using Kind = BytecodeKind;
  enum Trait : uint8_t { none = 0, throws = 1, commutes = 2, receiver = 4 };

  constexpr BytecodeInfo(std::string_view name, Kind kind, OperandFormat format, std::string_view effect,
                         BasicType type = BasicType::void_, uint8_t traits = none, ImpliedOperand implied = {})
      : name(name), effect(effect), kind(kind), format(format), type(type), implied(implied), traits_(traits) {
    if (!has_fixed_effect()) return;
    operand_count_ = static_cast<uint8_t>(effect.find('>'));
    for (const char letter : pops()) popped_slots += slots_of(basic_type_of(letter));
    for (const char letter : pushes()) pushed_slots += slots_of(basic_type_of(letter));
  }

  constexpr bool is_load() const { return kind == Kind::load; }
  constexpr bool is_store() const { return kind == Kind::store; }
  constexpr bool writes_local() const { return kind == Kind::store || kind == Kind::increment; }
  constexpr bool is_shuffle() const { return kind == Kind::shuffle; }
  constexpr bool is_pool_constant() const { return kind == Kind::pool_constant; }
  constexpr bool is_field_access() const { return kind == Kind::field_load || kind == Kind::field_store; }
  constexpr bool is_allocation() const { return kind == Kind::new_object || kind == Kind::new_array; }
  constexpr bool is_invoke() const { return kind == Kind::invoke; }
  constexpr bool is_conditional_branch() const { return kind == Kind::branch; }
  constexpr bool is_switch() const { return kind == Kind::switch_; }
  constexpr bool is_return() const { return kind == Kind::return_; }
  constexpr bool returns_value() const { return is_return() && type != BasicType::void_; }
  constexpr bool can_be_wide() const { return format == OperandFormat::local || format == OperandFormat::increment; }

  // Whether the next instruction may run straight after this one. After a jsr, the subroutine runs first.
  constexpr bool falls_through() const {
    return kind != Kind::jump && kind != Kind::switch_ && kind != Kind::subroutine_call &&
           kind != Kind::subroutine_return && kind != Kind::return_ && kind != Kind::throw_;
  }
  // Whether control may go elsewhere, exceptions aside.
  constexpr bool ends_block() const { return kind == Kind::branch || !falls_through(); }
  // Errors of linking count. The exception for a lock that is still held at a return does not.
  constexpr bool may_throw() const { return (traits_ & throws) != 0; }
  constexpr bool is_commutative() const { return (traits_ & commutes) != 0; }
  // Of a field access or an invoke: an object lies under the operands that the descriptor names.
  constexpr bool has_receiver() const { return (traits_ & receiver) != 0; }

  constexpr bool has_fixed_effect() const { return effect[0] != '*'; }
  constexpr std::string_view pops() const { return {effect.data(), operand_count_}; }
  constexpr std::string_view pushes() const {
    return {effect.data() + operand_count_ + 1, effect.size() - operand_count_ - 1};
  }
  // Of a shuffle: which popped slot becomes this pushed one. Both count from the deepest.
  constexpr uint32_t shuffle_source(size_t pushed) const { return pushes()[pushed] - 'a'; }

  std::string_view name;
  // What is popped, `>`, what is pushed, top last: I, J, F, D, L (reference) or R (return address).
  // Small letters are single slots of any type. "*" depends on the operands, and StackEffect works it out.
  std::string_view effect;
  Kind kind;
  OperandFormat format;
  // What the mnemonic says that it works on: a constant, a local, an array's element, the operands, the value returned.
  // Of a conversion, the type that it converts to. Otherwise void.
  BasicType type;
  ImpliedOperand implied;
  uint8_t popped_slots = 0;  // These two are of a fixed effect.
  uint8_t pushed_slots = 0;

 private:
  uint8_t traits_;
  uint8_t operand_count_ = 0;
};

extern const std::array<BytecodeInfo, bytecode_count> bytecode_table;
// By an instruction's first byte; 0 for a switch, for `wide` and for what is no opcode. Each step of a walk over a
// method waits for the length, so it has a table that takes one load.
extern const std::array<uint8_t, 256> fixed_lengths;

inline const BytecodeInfo& info(Bytecode code) { return bytecode_table[static_cast<size_t>(code)]; }

// The conditional branch on one or two ints or references. References are only tested for equality.
Bytecode branch_bytecode(BasicType type, uint32_t operands, Condition condition);
// The conditional branch that is taken exactly when this one is not.
Bytecode opposite_branch(Bytecode branch);

}  // namespace vm
