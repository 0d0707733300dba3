#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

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

// Where control goes, exceptions aside.
enum class Flow : uint8_t { next, branch, jump, switch_, subroutine, subroutine_return, exit };

struct BytecodeInfo {
  std::string_view name;
  OperandFormat format;
  Flow flow;
  // What is popped, `>`, what is pushed, top last: I, J, F, D, L (reference) or R (return address).
  // Small letters are single slots of any type. "*" depends on the operands.
  std::string_view effect;

  constexpr bool has_fixed_effect() const { return effect != "*"; }
  constexpr bool is_shuffle() const { return effect[0] == 'a'; }
  constexpr std::string_view pops() const { return effect.substr(0, effect.find('>')); }
  constexpr std::string_view pushes() const { return effect.substr(effect.find('>') + 1); }
};

extern const BytecodeInfo bytecode_table[bytecode_count];

inline const BytecodeInfo& info(Bytecode code) { return bytecode_table[static_cast<size_t>(code)]; }

}  // namespace vm
