#include "bytecode/bytecodes.hpp"

#include <array>

namespace vm {
namespace bytecode_rows {

using K = BytecodeKind;
using F = OperandFormat;
using enum Arithmetic;
using enum Condition;
using enum BasicType;
using enum BytecodeInfo::Trait;

constexpr BasicType untyped = void_;

// clang-format off
constexpr std::array<BytecodeInfo, bytecode_count> rows = {{
// name               kind                  operands           effect   type       traits    implied
  {"nop",             K::nop,               F::none,           ">"},
  {"aconst_null",     K::constant,          F::none,           ">L",    reference},
  {"iconst_m1",       K::constant,          F::none,           ">I",    int_,      none,     {.constant = -1}},
  {"iconst_0",        K::constant,          F::none,           ">I",    int_,      none,     {.constant = 0}},
  {"iconst_1",        K::constant,          F::none,           ">I",    int_,      none,     {.constant = 1}},
  {"iconst_2",        K::constant,          F::none,           ">I",    int_,      none,     {.constant = 2}},
  {"iconst_3",        K::constant,          F::none,           ">I",    int_,      none,     {.constant = 3}},
  {"iconst_4",        K::constant,          F::none,           ">I",    int_,      none,     {.constant = 4}},
  {"iconst_5",        K::constant,          F::none,           ">I",    int_,      none,     {.constant = 5}},
  {"lconst_0",        K::constant,          F::none,           ">J",    long_,     none,     {.constant = 0}},
  {"lconst_1",        K::constant,          F::none,           ">J",    long_,     none,     {.constant = 1}},
  {"fconst_0",        K::constant,          F::none,           ">F",    float_,    none,     {.constant = 0}},
  {"fconst_1",        K::constant,          F::none,           ">F",    float_,    none,     {.constant = 1}},
  {"fconst_2",        K::constant,          F::none,           ">F",    float_,    none,     {.constant = 2}},
  {"dconst_0",        K::constant,          F::none,           ">D",    double_,   none,     {.constant = 0}},
  {"dconst_1",        K::constant,          F::none,           ">D",    double_,   none,     {.constant = 1}},
  {"bipush",          K::constant,          F::byte,           ">I",    int_},
  {"sipush",          K::constant,          F::short_,         ">I",    int_},
  {"ldc",             K::pool_constant,     F::pool_byte,      "*",     untyped,   throws},
  {"ldc_w",           K::pool_constant,     F::pool,           "*",     untyped,   throws},
  {"ldc2_w",          K::pool_constant,     F::pool,           "*",     untyped,   throws},
  {"iload",           K::load,              F::local,          ">I",    int_},
  {"lload",           K::load,              F::local,          ">J",    long_},
  {"fload",           K::load,              F::local,          ">F",    float_},
  {"dload",           K::load,              F::local,          ">D",    double_},
  {"aload",           K::load,              F::local,          ">L",    reference},
  {"iload_0",         K::load,              F::implied_local,  ">I",    int_,      none,     {.local = 0}},
  {"iload_1",         K::load,              F::implied_local,  ">I",    int_,      none,     {.local = 1}},
  {"iload_2",         K::load,              F::implied_local,  ">I",    int_,      none,     {.local = 2}},
  {"iload_3",         K::load,              F::implied_local,  ">I",    int_,      none,     {.local = 3}},
  {"lload_0",         K::load,              F::implied_local,  ">J",    long_,     none,     {.local = 0}},
  {"lload_1",         K::load,              F::implied_local,  ">J",    long_,     none,     {.local = 1}},
  {"lload_2",         K::load,              F::implied_local,  ">J",    long_,     none,     {.local = 2}},
  {"lload_3",         K::load,              F::implied_local,  ">J",    long_,     none,     {.local = 3}},
  {"fload_0",         K::load,              F::implied_local,  ">F",    float_,    none,     {.local = 0}},
  {"fload_1",         K::load,              F::implied_local,  ">F",    float_,    none,     {.local = 1}},
  {"fload_2",         K::load,              F::implied_local,  ">F",    float_,    none,     {.local = 2}},
  {"fload_3",         K::load,              F::implied_local,  ">F",    float_,    none,     {.local = 3}},
  {"dload_0",         K::load,              F::implied_local,  ">D",    double_,   none,     {.local = 0}},
  {"dload_1",         K::load,              F::implied_local,  ">D",    double_,   none,     {.local = 1}},
  {"dload_2",         K::load,              F::implied_local,  ">D",    double_,   none,     {.local = 2}},
  {"dload_3",         K::load,              F::implied_local,  ">D",    double_,   none,     {.local = 3}},
  {"aload_0",         K::load,              F::implied_local,  ">L",    reference, none,     {.local = 0}},
  {"aload_1",         K::load,              F::implied_local,  ">L",    reference, none,     {.local = 1}},
  {"aload_2",         K::load,              F::implied_local,  ">L",    reference, none,     {.local = 2}},
  {"aload_3",         K::load,              F::implied_local,  ">L",    reference, none,     {.local = 3}},
  {"iaload",          K::array_load,        F::none,           "LI>I",  int_,      throws},
  {"laload",          K::array_load,        F::none,           "LI>J",  long_,     throws},
  {"faload",          K::array_load,        F::none,           "LI>F",  float_,    throws},
  {"daload",          K::array_load,        F::none,           "LI>D",  double_,   throws},
  {"aaload",          K::array_load,        F::none,           "LI>L",  reference, throws},
  {"baload",          K::array_load,        F::none,           "LI>I",  byte,      throws},
  {"caload",          K::array_load,        F::none,           "LI>I",  char_,     throws},
  {"saload",          K::array_load,        F::none,           "LI>I",  short_,    throws},
  {"istore",          K::store,             F::local,          "I>",    int_},
  {"lstore",          K::store,             F::local,          "J>",    long_},
  {"fstore",          K::store,             F::local,          "F>",    float_},
  {"dstore",          K::store,             F::local,          "D>",    double_},
  {"astore",          K::store,             F::local,          "L>",    reference},
  {"istore_0",        K::store,             F::implied_local,  "I>",    int_,      none,     {.local = 0}},
  {"istore_1",        K::store,             F::implied_local,  "I>",    int_,      none,     {.local = 1}},
  {"istore_2",        K::store,             F::implied_local,  "I>",    int_,      none,     {.local = 2}},
  {"istore_3",        K::store,             F::implied_local,  "I>",    int_,      none,     {.local = 3}},
  {"lstore_0",        K::store,             F::implied_local,  "J>",    long_,     none,     {.local = 0}},
  {"lstore_1",        K::store,             F::implied_local,  "J>",    long_,     none,     {.local = 1}},
  {"lstore_2",        K::store,             F::implied_local,  "J>",    long_,     none,     {.local = 2}},
  {"lstore_3",        K::store,             F::implied_local,  "J>",    long_,     none,     {.local = 3}},
  {"fstore_0",        K::store,             F::implied_local,  "F>",    float_,    none,     {.local = 0}},
  {"fstore_1",        K::store,             F::implied_local,  "F>",    float_,    none,     {.local = 1}},
  {"fstore_2",        K::store,             F::implied_local,  "F>",    float_,    none,     {.local = 2}},
  {"fstore_3",        K::store,             F::implied_local,  "F>",    float_,    none,     {.local = 3}},
  {"dstore_0",        K::store,             F::implied_local,  "D>",    double_,   none,     {.local = 0}},
  {"dstore_1",        K::store,             F::implied_local,  "D>",    double_,   none,     {.local = 1}},
  {"dstore_2",        K::store,             F::implied_local,  "D>",    double_,   none,     {.local = 2}},
  {"dstore_3",        K::store,             F::implied_local,  "D>",    double_,   none,     {.local = 3}},
  {"astore_0",        K::store,             F::implied_local,  "L>",    reference, none,     {.local = 0}},
  {"astore_1",        K::store,             F::implied_local,  "L>",    reference, none,     {.local = 1}},
  {"astore_2",        K::store,             F::implied_local,  "L>",    reference, none,     {.local = 2}},
  {"astore_3",        K::store,             F::implied_local,  "L>",    reference, none,     {.local = 3}},
  {"iastore",         K::array_store,       F::none,           "LII>",  int_,      throws},
  {"lastore",         K::array_store,       F::none,           "LIJ>",  long_,     throws},
  {"fastore",         K::array_store,       F::none,           "LIF>",  float_,    throws},
  {"dastore",         K::array_store,       F::none,           "LID>",  double_,   throws},
  {"aastore",         K::array_store,       F::none,           "LIL>",  reference, throws},
  {"bastore",         K::array_store,       F::none,           "LII>",  byte,      throws},
  {"castore",         K::array_store,       F::none,           "LII>",  char_,     throws},
  {"sastore",         K::array_store,       F::none,           "LII>",  short_,    throws},
  {"pop",             K::shuffle,           F::none,           "a>"},
  {"pop2",            K::shuffle,           F::none,           "ab>"},
  {"dup",             K::shuffle,           F::none,           "a>aa"},
  {"dup_x1",          K::shuffle,           F::none,           "ab>bab"},
  {"dup_x2",          K::shuffle,           F::none,           "abc>cabc"},
  {"dup2",            K::shuffle,           F::none,           "ab>abab"},
  {"dup2_x1",         K::shuffle,           F::none,           "abc>bcabc"},
  {"dup2_x2",         K::shuffle,           F::none,           "abcd>cdabcd"},
  {"swap",            K::shuffle,           F::none,           "ab>ba"},
  {"iadd",            K::arithmetic,        F::none,           "II>I",  int_,      commutes, {.operation = add}},
  {"ladd",            K::arithmetic,        F::none,           "JJ>J",  long_,     commutes, {.operation = add}},
  {"fadd",            K::arithmetic,        F::none,           "FF>F",  float_,    commutes, {.operation = add}},
  {"dadd",            K::arithmetic,        F::none,           "DD>D",  double_,   commutes, {.operation = add}},
  {"isub",            K::arithmetic,        F::none,           "II>I",  int_,      none,     {.operation = sub}},
  {"lsub",            K::arithmetic,        F::none,           "JJ>J",  long_,     none,     {.operation = sub}},
  {"fsub",            K::arithmetic,        F::none,           "FF>F",  float_,    none,     {.operation = sub}},
  {"dsub",            K::arithmetic,        F::none,           "DD>D",  double_,   none,     {.operation = sub}},
  {"imul",            K::arithmetic,        F::none,           "II>I",  int_,      commutes, {.operation = mul}},
  {"lmul",            K::arithmetic,        F::none,           "JJ>J",  long_,     commutes, {.operation = mul}},
  {"fmul",            K::arithmetic,        F::none,           "FF>F",  float_,    commutes, {.operation = mul}},
  {"dmul",            K::arithmetic,        F::none,           "DD>D",  double_,   commutes, {.operation = mul}},
  {"idiv",            K::arithmetic,        F::none,           "II>I",  int_,      throws,   {.operation = div}},
  {"ldiv",            K::arithmetic,        F::none,           "JJ>J",  long_,     throws,   {.operation = div}},
  {"fdiv",            K::arithmetic,        F::none,           "FF>F",  float_,    none,     {.operation = div}},
  {"ddiv",            K::arithmetic,        F::none,           "DD>D",  double_,   none,     {.operation = div}},
  {"irem",            K::arithmetic,        F::none,           "II>I",  int_,      throws,   {.operation = rem}},
  {"lrem",            K::arithmetic,        F::none,           "JJ>J",  long_,     throws,   {.operation = rem}},
  {"frem",            K::arithmetic,        F::none,           "FF>F",  float_,    none,     {.operation = rem}},
  {"drem",            K::arithmetic,        F::none,           "DD>D",  double_,   none,     {.operation = rem}},
  {"ineg",            K::negation,          F::none,           "I>I",   int_},
  {"lneg",            K::negation,          F::none,           "J>J",   long_},
  {"fneg",            K::negation,          F::none,           "F>F",   float_},
  {"dneg",            K::negation,          F::none,           "D>D",   double_},
  {"ishl",            K::arithmetic,        F::none,           "II>I",  int_,      none,     {.operation = shl}},
  {"lshl",            K::arithmetic,        F::none,           "JI>J",  long_,     none,     {.operation = shl}},
  {"ishr",            K::arithmetic,        F::none,           "II>I",  int_,      none,     {.operation = shr}},
  {"lshr",            K::arithmetic,        F::none,           "JI>J",  long_,     none,     {.operation = shr}},
  {"iushr",           K::arithmetic,        F::none,           "II>I",  int_,      none,     {.operation = ushr}},
  {"lushr",           K::arithmetic,        F::none,           "JI>J",  long_,     none,     {.operation = ushr}},
  {"iand",            K::arithmetic,        F::none,           "II>I",  int_,      commutes, {.operation = and_}},
  {"land",            K::arithmetic,        F::none,           "JJ>J",  long_,     commutes, {.operation = and_}},
  {"ior",             K::arithmetic,        F::none,           "II>I",  int_,      commutes, {.operation = or_}},
  {"lor",             K::arithmetic,        F::none,           "JJ>J",  long_,     commutes, {.operation = or_}},
  {"ixor",            K::arithmetic,        F::none,           "II>I",  int_,      commutes, {.operation = xor_}},
  {"lxor",            K::arithmetic,        F::none,           "JJ>J",  long_,     commutes, {.operation = xor_}},
  {"iinc",            K::increment,         F::increment,      ">",     int_},
  {"i2l",             K::conversion,        F::none,           "I>J",   long_},
  {"i2f",             K::conversion,        F::none,           "I>F",   float_},
  {"i2d",             K::conversion,        F::none,           "I>D",   double_},
  {"l2i",             K::conversion,        F::none,           "J>I",   int_},
  {"l2f",             K::conversion,        F::none,           "J>F",   float_},
  {"l2d",             K::conversion,        F::none,           "J>D",   double_},
  {"f2i",             K::conversion,        F::none,           "F>I",   int_},
  {"f2l",             K::conversion,        F::none,           "F>J",   long_},
  {"f2d",             K::conversion,        F::none,           "F>D",   double_},
  {"d2i",             K::conversion,        F::none,           "D>I",   int_},
  {"d2l",             K::conversion,        F::none,           "D>J",   long_},
  {"d2f",             K::conversion,        F::none,           "D>F",   float_},
  {"i2b",             K::conversion,        F::none,           "I>I",   byte},
  {"i2c",             K::conversion,        F::none,           "I>I",   char_},
  {"i2s",             K::conversion,        F::none,           "I>I",   short_},
  {"lcmp",            K::comparison,        F::none,           "JJ>I",  long_},
  {"fcmpl",           K::comparison,        F::none,           "FF>I",  float_,    none,     {.if_nan = -1}},
  {"fcmpg",           K::comparison,        F::none,           "FF>I",  float_,    none,     {.if_nan = 1}},
  {"dcmpl",           K::comparison,        F::none,           "DD>I",  double_,   none,     {.if_nan = -1}},
  {"dcmpg",           K::comparison,        F::none,           "DD>I",  double_,   none,     {.if_nan = 1}},
  {"ifeq",            K::branch,            F::branch,         "I>",    int_,      none,     {.condition = equal}},
  {"ifne",            K::branch,            F::branch,         "I>",    int_,      none,     {.condition = not_equal}},
  {"iflt",            K::branch,            F::branch,         "I>",    int_,      none,     {.condition = less}},
  {"ifge",            K::branch,            F::branch,         "I>",    int_,      none,     {.condition = greater_equal}},
  {"ifgt",            K::branch,            F::branch,         "I>",    int_,      none,     {.condition = greater}},
  {"ifle",            K::branch,            F::branch,         "I>",    int_,      none,     {.condition = less_equal}},
  {"if_icmpeq",       K::branch,            F::branch,         "II>",   int_,      commutes, {.condition = equal}},
  {"if_icmpne",       K::branch,            F::branch,         "II>",   int_,      commutes, {.condition = not_equal}},
  {"if_icmplt",       K::branch,            F::branch,         "II>",   int_,      none,     {.condition = less}},
  {"if_icmpge",       K::branch,            F::branch,         "II>",   int_,      none,     {.condition = greater_equal}},
  {"if_icmpgt",       K::branch,            F::branch,         "II>",   int_,      none,     {.condition = greater}},
  {"if_icmple",       K::branch,            F::branch,         "II>",   int_,      none,     {.condition = less_equal}},
  {"if_acmpeq",       K::branch,            F::branch,         "LL>",   reference, commutes, {.condition = equal}},
  {"if_acmpne",       K::branch,            F::branch,         "LL>",   reference, commutes, {.condition = not_equal}},
  {"goto",            K::jump,              F::branch,         ">"},
  {"jsr",             K::subroutine_call,   F::branch,         ">R"},
  {"ret",             K::subroutine_return, F::local,          ">"},
  {"tableswitch",     K::switch_,           F::table_switch,   "I>"},
  {"lookupswitch",    K::switch_,           F::lookup_switch,  "I>"},
  {"ireturn",         K::return_,           F::none,           "I>",    int_},
  {"lreturn",         K::return_,           F::none,           "J>",    long_},
  {"freturn",         K::return_,           F::none,           "F>",    float_},
  {"dreturn",         K::return_,           F::none,           "D>",    double_},
  {"areturn",         K::return_,           F::none,           "L>",    reference},
  {"return",          K::return_,           F::none,           ">"},
  {"getstatic",       K::field_load,        F::pool,           "*",     untyped,   throws},
  {"putstatic",       K::field_store,       F::pool,           "*",     untyped,   throws},
  {"getfield",        K::field_load,        F::pool,           "*",     untyped,   throws | receiver},
  {"putfield",        K::field_store,       F::pool,           "*",     untyped,   throws | receiver},
  {"invokevirtual",   K::invoke,            F::pool,           "*",     untyped,   throws | receiver},
  {"invokespecial",   K::invoke,            F::pool,           "*",     untyped,   throws | receiver},
  {"invokestatic",    K::invoke,            F::pool,           "*",     untyped,   throws},
  {"invokeinterface", K::invoke,            F::interface_call, "*",     untyped,   throws | receiver},
  {"invokedynamic",   K::invoke,            F::dynamic_call,   "*",     untyped,   throws},
  {"new",             K::new_object,        F::pool,           ">L",    untyped,   throws},
  {"newarray",        K::new_array,         F::array_type,     "I>L",   untyped,   throws},
  {"anewarray",       K::new_array,         F::pool,           "I>L",   untyped,   throws},
  {"arraylength",     K::array_length,      F::none,           "L>I",   untyped,   throws},
  {"athrow",          K::throw_,            F::none,           "L>",    untyped,   throws},
  {"checkcast",       K::type_test,         F::pool,           "L>L",   untyped,   throws},
  {"instanceof",      K::type_test,         F::pool,           "L>I",   untyped,   throws},
  {"monitorenter",    K::monitor,           F::none,           "L>",    untyped,   throws},
  {"monitorexit",     K::monitor,           F::none,           "L>",    untyped,   throws},
  {"wide",            K::prefix,            F::wide,           "*"},
  {"multianewarray",  K::new_array,         F::multi_array,    "*",     untyped,   throws},
  {"ifnull",          K::branch,            F::branch,         "L>",    reference, none,     {.condition = equal}},
  {"ifnonnull",       K::branch,            F::branch,         "L>",    reference, none,     {.condition = not_equal}},
  {"goto_w",          K::jump,              F::far_branch,     ">"},
  {"jsr_w",           K::subroutine_call,   F::far_branch,     ">R"},
}};
// clang-format on

constexpr size_t branch_key(BasicType type, uint32_t operands, Condition condition) {
  return static_cast<size_t>(condition) << 2 | (operands - 1) << 1 | (type == reference ? 1 : 0);
}

constexpr auto branches_by_key = [] {
  std::array<Bytecode, 32> branches{};
  for (size_t opcode = 0; opcode < bytecode_count; opcode++) {
    const BytecodeInfo& row = rows[opcode];
    if (row.kind != K::branch) continue;
    branches[branch_key(row.type, row.popped_slots, row.implied.condition)] = static_cast<Bytecode>(opcode);
  }
  return branches;
}();

}  // namespace bytecode_rows

constinit const std::array<BytecodeInfo, bytecode_count> bytecode_table = bytecode_rows::rows;

Bytecode branch_bytecode(BasicType type, uint32_t operands, Condition condition) {
  return bytecode_rows::branches_by_key[bytecode_rows::branch_key(type, operands, condition)];
}

Bytecode opposite_branch(Bytecode branch) {
  const BytecodeInfo& row = info(branch);
  return branch_bytecode(row.type, row.popped_slots, opposite(row.implied.condition));
}

}  // namespace vm
