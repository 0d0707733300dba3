#include "bytecode/bytecodes.hpp"

#include <array>

namespace vm {
namespace bytecode_rows {

using F = OperandFormat;
using enum Arithmetic;
using enum Condition;
using enum BasicType;
using enum BytecodeKind;
using enum BytecodeInfo::Trait;

constexpr BasicType untyped = void_;

// clang-format off
constexpr std::array<BytecodeInfo, bytecode_count> rows = {{
// name               kind               operands           effect   type       traits    implied
  {"nop",             nop,               F::none,           ">"},
  {"aconst_null",     constant,          F::none,           ">L",    reference},
  {"iconst_m1",       constant,          F::none,           ">I",    int_,      none,     {.constant = -1}},
  {"iconst_0",        constant,          F::none,           ">I",    int_,      none,     {.constant = 0}},
  {"iconst_1",        constant,          F::none,           ">I",    int_,      none,     {.constant = 1}},
  {"iconst_2",        constant,          F::none,           ">I",    int_,      none,     {.constant = 2}},
  {"iconst_3",        constant,          F::none,           ">I",    int_,      none,     {.constant = 3}},
  {"iconst_4",        constant,          F::none,           ">I",    int_,      none,     {.constant = 4}},
  {"iconst_5",        constant,          F::none,           ">I",    int_,      none,     {.constant = 5}},
  {"lconst_0",        constant,          F::none,           ">J",    long_,     none,     {.constant = 0}},
  {"lconst_1",        constant,          F::none,           ">J",    long_,     none,     {.constant = 1}},
  {"fconst_0",        constant,          F::none,           ">F",    float_,    none,     {.constant = 0}},
  {"fconst_1",        constant,          F::none,           ">F",    float_,    none,     {.constant = 1}},
  {"fconst_2",        constant,          F::none,           ">F",    float_,    none,     {.constant = 2}},
  {"dconst_0",        constant,          F::none,           ">D",    double_,   none,     {.constant = 0}},
  {"dconst_1",        constant,          F::none,           ">D",    double_,   none,     {.constant = 1}},
  {"bipush",          constant,          F::byte,           ">I",    int_},
  {"sipush",          constant,          F::short_,         ">I",    int_},
  {"ldc",             pool_constant,     F::pool_byte,      "*",     untyped,   throws},
  {"ldc_w",           pool_constant,     F::pool,           "*",     untyped,   throws},
  {"ldc2_w",          pool_constant,     F::pool,           "*",     untyped,   throws},
  {"iload",           load,              F::local,          ">I",    int_},
  {"lload",           load,              F::local,          ">J",    long_},
  {"fload",           load,              F::local,          ">F",    float_},
  {"dload",           load,              F::local,          ">D",    double_},
  {"aload",           load,              F::local,          ">L",    reference},
  {"iload_0",         load,              F::implied_local,  ">I",    int_,      none,     {.local = 0}},
  {"iload_1",         load,              F::implied_local,  ">I",    int_,      none,     {.local = 1}},
  {"iload_2",         load,              F::implied_local,  ">I",    int_,      none,     {.local = 2}},
  {"iload_3",         load,              F::implied_local,  ">I",    int_,      none,     {.local = 3}},
  {"lload_0",         load,              F::implied_local,  ">J",    long_,     none,     {.local = 0}},
  {"lload_1",         load,              F::implied_local,  ">J",    long_,     none,     {.local = 1}},
  {"lload_2",         load,              F::implied_local,  ">J",    long_,     none,     {.local = 2}},
  {"lload_3",         load,              F::implied_local,  ">J",    long_,     none,     {.local = 3}},
  {"fload_0",         load,              F::implied_local,  ">F",    float_,    none,     {.local = 0}},
  {"fload_1",         load,              F::implied_local,  ">F",    float_,    none,     {.local = 1}},
  {"fload_2",         load,              F::implied_local,  ">F",    float_,    none,     {.local = 2}},
  {"fload_3",         load,              F::implied_local,  ">F",    float_,    none,     {.local = 3}},
  {"dload_0",         load,              F::implied_local,  ">D",    double_,   none,     {.local = 0}},
  {"dload_1",         load,              F::implied_local,  ">D",    double_,   none,     {.local = 1}},
  {"dload_2",         load,              F::implied_local,  ">D",    double_,   none,     {.local = 2}},
  {"dload_3",         load,              F::implied_local,  ">D",    double_,   none,     {.local = 3}},
  {"aload_0",         load,              F::implied_local,  ">L",    reference, none,     {.local = 0}},
  {"aload_1",         load,              F::implied_local,  ">L",    reference, none,     {.local = 1}},
  {"aload_2",         load,              F::implied_local,  ">L",    reference, none,     {.local = 2}},
  {"aload_3",         load,              F::implied_local,  ">L",    reference, none,     {.local = 3}},
  {"iaload",          array_load,        F::none,           "LI>I",  int_,      throws},
  {"laload",          array_load,        F::none,           "LI>J",  long_,     throws},
  {"faload",          array_load,        F::none,           "LI>F",  float_,    throws},
  {"daload",          array_load,        F::none,           "LI>D",  double_,   throws},
  {"aaload",          array_load,        F::none,           "LI>L",  reference, throws},
  {"baload",          array_load,        F::none,           "LI>I",  byte,      throws},
  {"caload",          array_load,        F::none,           "LI>I",  char_,     throws},
  {"saload",          array_load,        F::none,           "LI>I",  short_,    throws},
  {"istore",          store,             F::local,          "I>",    int_},
  {"lstore",          store,             F::local,          "J>",    long_},
  {"fstore",          store,             F::local,          "F>",    float_},
  {"dstore",          store,             F::local,          "D>",    double_},
  {"astore",          store,             F::local,          "L>",    reference},
  {"istore_0",        store,             F::implied_local,  "I>",    int_,      none,     {.local = 0}},
  {"istore_1",        store,             F::implied_local,  "I>",    int_,      none,     {.local = 1}},
  {"istore_2",        store,             F::implied_local,  "I>",    int_,      none,     {.local = 2}},
  {"istore_3",        store,             F::implied_local,  "I>",    int_,      none,     {.local = 3}},
  {"lstore_0",        store,             F::implied_local,  "J>",    long_,     none,     {.local = 0}},
  {"lstore_1",        store,             F::implied_local,  "J>",    long_,     none,     {.local = 1}},
  {"lstore_2",        store,             F::implied_local,  "J>",    long_,     none,     {.local = 2}},
  {"lstore_3",        store,             F::implied_local,  "J>",    long_,     none,     {.local = 3}},
  {"fstore_0",        store,             F::implied_local,  "F>",    float_,    none,     {.local = 0}},
  {"fstore_1",        store,             F::implied_local,  "F>",    float_,    none,     {.local = 1}},
  {"fstore_2",        store,             F::implied_local,  "F>",    float_,    none,     {.local = 2}},
  {"fstore_3",        store,             F::implied_local,  "F>",    float_,    none,     {.local = 3}},
  {"dstore_0",        store,             F::implied_local,  "D>",    double_,   none,     {.local = 0}},
  {"dstore_1",        store,             F::implied_local,  "D>",    double_,   none,     {.local = 1}},
  {"dstore_2",        store,             F::implied_local,  "D>",    double_,   none,     {.local = 2}},
  {"dstore_3",        store,             F::implied_local,  "D>",    double_,   none,     {.local = 3}},
  {"astore_0",        store,             F::implied_local,  "L>",    reference, none,     {.local = 0}},
  {"astore_1",        store,             F::implied_local,  "L>",    reference, none,     {.local = 1}},
  {"astore_2",        store,             F::implied_local,  "L>",    reference, none,     {.local = 2}},
  {"astore_3",        store,             F::implied_local,  "L>",    reference, none,     {.local = 3}},
  {"iastore",         array_store,       F::none,           "LII>",  int_,      throws},
  {"lastore",         array_store,       F::none,           "LIJ>",  long_,     throws},
  {"fastore",         array_store,       F::none,           "LIF>",  float_,    throws},
  {"dastore",         array_store,       F::none,           "LID>",  double_,   throws},
  {"aastore",         array_store,       F::none,           "LIL>",  reference, throws},
  {"bastore",         array_store,       F::none,           "LII>",  byte,      throws},
  {"castore",         array_store,       F::none,           "LII>",  char_,     throws},
  {"sastore",         array_store,       F::none,           "LII>",  short_,    throws},
  {"pop",             shuffle,           F::none,           "a>"},
  {"pop2",            shuffle,           F::none,           "ab>"},
  {"dup",             shuffle,           F::none,           "a>aa"},
  {"dup_x1",          shuffle,           F::none,           "ab>bab"},
  {"dup_x2",          shuffle,           F::none,           "abc>cabc"},
  {"dup2",            shuffle,           F::none,           "ab>abab"},
  {"dup2_x1",         shuffle,           F::none,           "abc>bcabc"},
  {"dup2_x2",         shuffle,           F::none,           "abcd>cdabcd"},
  {"swap",            shuffle,           F::none,           "ab>ba"},
  {"iadd",            arithmetic,        F::none,           "II>I",  int_,      commutes, {.operation = add}},
  {"ladd",            arithmetic,        F::none,           "JJ>J",  long_,     commutes, {.operation = add}},
  {"fadd",            arithmetic,        F::none,           "FF>F",  float_,    commutes, {.operation = add}},
  {"dadd",            arithmetic,        F::none,           "DD>D",  double_,   commutes, {.operation = add}},
  {"isub",            arithmetic,        F::none,           "II>I",  int_,      none,     {.operation = sub}},
  {"lsub",            arithmetic,        F::none,           "JJ>J",  long_,     none,     {.operation = sub}},
  {"fsub",            arithmetic,        F::none,           "FF>F",  float_,    none,     {.operation = sub}},
  {"dsub",            arithmetic,        F::none,           "DD>D",  double_,   none,     {.operation = sub}},
  {"imul",            arithmetic,        F::none,           "II>I",  int_,      commutes, {.operation = mul}},
  {"lmul",            arithmetic,        F::none,           "JJ>J",  long_,     commutes, {.operation = mul}},
  {"fmul",            arithmetic,        F::none,           "FF>F",  float_,    commutes, {.operation = mul}},
  {"dmul",            arithmetic,        F::none,           "DD>D",  double_,   commutes, {.operation = mul}},
  {"idiv",            arithmetic,        F::none,           "II>I",  int_,      throws,   {.operation = div}},
  {"ldiv",            arithmetic,        F::none,           "JJ>J",  long_,     throws,   {.operation = div}},
  {"fdiv",            arithmetic,        F::none,           "FF>F",  float_,    none,     {.operation = div}},
  {"ddiv",            arithmetic,        F::none,           "DD>D",  double_,   none,     {.operation = div}},
  {"irem",            arithmetic,        F::none,           "II>I",  int_,      throws,   {.operation = rem}},
  {"lrem",            arithmetic,        F::none,           "JJ>J",  long_,     throws,   {.operation = rem}},
  {"frem",            arithmetic,        F::none,           "FF>F",  float_,    none,     {.operation = rem}},
  {"drem",            arithmetic,        F::none,           "DD>D",  double_,   none,     {.operation = rem}},
  {"ineg",            negation,          F::none,           "I>I",   int_},
  {"lneg",            negation,          F::none,           "J>J",   long_},
  {"fneg",            negation,          F::none,           "F>F",   float_},
  {"dneg",            negation,          F::none,           "D>D",   double_},
  {"ishl",            arithmetic,        F::none,           "II>I",  int_,      none,     {.operation = shl}},
  {"lshl",            arithmetic,        F::none,           "JI>J",  long_,     none,     {.operation = shl}},
  {"ishr",            arithmetic,        F::none,           "II>I",  int_,      none,     {.operation = shr}},
  {"lshr",            arithmetic,        F::none,           "JI>J",  long_,     none,     {.operation = shr}},
  {"iushr",           arithmetic,        F::none,           "II>I",  int_,      none,     {.operation = ushr}},
  {"lushr",           arithmetic,        F::none,           "JI>J",  long_,     none,     {.operation = ushr}},
  {"iand",            arithmetic,        F::none,           "II>I",  int_,      commutes, {.operation = and_}},
  {"land",            arithmetic,        F::none,           "JJ>J",  long_,     commutes, {.operation = and_}},
  {"ior",             arithmetic,        F::none,           "II>I",  int_,      commutes, {.operation = or_}},
  {"lor",             arithmetic,        F::none,           "JJ>J",  long_,     commutes, {.operation = or_}},
  {"ixor",            arithmetic,        F::none,           "II>I",  int_,      commutes, {.operation = xor_}},
  {"lxor",            arithmetic,        F::none,           "JJ>J",  long_,     commutes, {.operation = xor_}},
  {"iinc",            increment,         F::increment,      ">",     int_},
  {"i2l",             conversion,        F::none,           "I>J",   long_},
  {"i2f",             conversion,        F::none,           "I>F",   float_},
  {"i2d",             conversion,        F::none,           "I>D",   double_},
  {"l2i",             conversion,        F::none,           "J>I",   int_},
  {"l2f",             conversion,        F::none,           "J>F",   float_},
  {"l2d",             conversion,        F::none,           "J>D",   double_},
  {"f2i",             conversion,        F::none,           "F>I",   int_},
  {"f2l",             conversion,        F::none,           "F>J",   long_},
  {"f2d",             conversion,        F::none,           "F>D",   double_},
  {"d2i",             conversion,        F::none,           "D>I",   int_},
  {"d2l",             conversion,        F::none,           "D>J",   long_},
  {"d2f",             conversion,        F::none,           "D>F",   float_},
  {"i2b",             conversion,        F::none,           "I>I",   byte},
  {"i2c",             conversion,        F::none,           "I>I",   char_},
  {"i2s",             conversion,        F::none,           "I>I",   short_},
  {"lcmp",            comparison,        F::none,           "JJ>I",  long_},
  {"fcmpl",           comparison,        F::none,           "FF>I",  float_,    none,     {.if_nan = -1}},
  {"fcmpg",           comparison,        F::none,           "FF>I",  float_,    none,     {.if_nan = 1}},
  {"dcmpl",           comparison,        F::none,           "DD>I",  double_,   none,     {.if_nan = -1}},
  {"dcmpg",           comparison,        F::none,           "DD>I",  double_,   none,     {.if_nan = 1}},
  {"ifeq",            branch,            F::branch,         "I>",    int_,      none,     {.condition = equal}},
  {"ifne",            branch,            F::branch,         "I>",    int_,      none,     {.condition = not_equal}},
  {"iflt",            branch,            F::branch,         "I>",    int_,      none,     {.condition = less}},
  {"ifge",            branch,            F::branch,         "I>",    int_,      none,     {.condition = greater_equal}},
  {"ifgt",            branch,            F::branch,         "I>",    int_,      none,     {.condition = greater}},
  {"ifle",            branch,            F::branch,         "I>",    int_,      none,     {.condition = less_equal}},
  {"if_icmpeq",       branch,            F::branch,         "II>",   int_,      commutes, {.condition = equal}},
  {"if_icmpne",       branch,            F::branch,         "II>",   int_,      commutes, {.condition = not_equal}},
  {"if_icmplt",       branch,            F::branch,         "II>",   int_,      none,     {.condition = less}},
  {"if_icmpge",       branch,            F::branch,         "II>",   int_,      none,     {.condition = greater_equal}},
  {"if_icmpgt",       branch,            F::branch,         "II>",   int_,      none,     {.condition = greater}},
  {"if_icmple",       branch,            F::branch,         "II>",   int_,      none,     {.condition = less_equal}},
  {"if_acmpeq",       branch,            F::branch,         "LL>",   reference, commutes, {.condition = equal}},
  {"if_acmpne",       branch,            F::branch,         "LL>",   reference, commutes, {.condition = not_equal}},
  {"goto",            jump,              F::branch,         ">"},
  {"jsr",             subroutine_call,   F::branch,         ">R"},
  {"ret",             subroutine_return, F::local,          ">"},
  {"tableswitch",     switch_,           F::table_switch,   "I>"},
  {"lookupswitch",    switch_,           F::lookup_switch,  "I>"},
  {"ireturn",         return_,           F::none,           "I>",    int_},
  {"lreturn",         return_,           F::none,           "J>",    long_},
  {"freturn",         return_,           F::none,           "F>",    float_},
  {"dreturn",         return_,           F::none,           "D>",    double_},
  {"areturn",         return_,           F::none,           "L>",    reference},
  {"return",          return_,           F::none,           ">"},
  {"getstatic",       field_load,        F::pool,           "*",     untyped,   throws},
  {"putstatic",       field_store,       F::pool,           "*",     untyped,   throws},
  {"getfield",        field_load,        F::pool,           "*",     untyped,   throws | receiver},
  {"putfield",        field_store,       F::pool,           "*",     untyped,   throws | receiver},
  {"invokevirtual",   invoke,            F::pool,           "*",     untyped,   throws | receiver},
  {"invokespecial",   invoke,            F::pool,           "*",     untyped,   throws | receiver},
  {"invokestatic",    invoke,            F::pool,           "*",     untyped,   throws},
  {"invokeinterface", invoke,            F::interface_call, "*",     untyped,   throws | receiver},
  {"invokedynamic",   invoke,            F::dynamic_call,   "*",     untyped,   throws},
  {"new",             new_object,        F::pool,           ">L",    untyped,   throws},
  {"newarray",        new_array,         F::array_type,     "I>L",   untyped,   throws},
  {"anewarray",       new_array,         F::pool,           "I>L",   untyped,   throws},
  {"arraylength",     array_length,      F::none,           "L>I",   untyped,   throws},
  {"athrow",          throw_,            F::none,           "L>",    untyped,   throws},
  {"checkcast",       type_test,         F::pool,           "L>L",   untyped,   throws},
  {"instanceof",      type_test,         F::pool,           "L>I",   untyped,   throws},
  {"monitorenter",    monitor,           F::none,           "L>",    untyped,   throws},
  {"monitorexit",     monitor,           F::none,           "L>",    untyped,   throws},
  {"wide",            prefix,            F::wide,           "*"},
  {"multianewarray",  new_array,         F::multi_array,    "*",     untyped,   throws},
  {"ifnull",          branch,            F::branch,         "L>",    reference, none,     {.condition = equal}},
  {"ifnonnull",       branch,            F::branch,         "L>",    reference, none,     {.condition = not_equal}},
  {"goto_w",          jump,              F::far_branch,     ">"},
  {"jsr_w",           subroutine_call,   F::far_branch,     ">R"},
}};
// clang-format on

constexpr size_t branch_key(BasicType type, uint32_t operands, Condition condition) {
  return static_cast<size_t>(condition) << 2 | (operands - 1) << 1 | (type == reference ? 1 : 0);
}

constexpr auto branches_by_key = [] {
  std::array<Bytecode, 32> branches{};
  for (size_t opcode = 0; opcode < bytecode_count; opcode++) {
    const BytecodeInfo& row = rows[opcode];
    if (row.kind != branch) continue;
    branches[branch_key(row.type, row.popped_slots, row.implied.condition)] = static_cast<Bytecode>(opcode);
  }
  return branches;
}();

}  // namespace bytecode_rows

constinit const std::array<BytecodeInfo, bytecode_count> bytecode_table = bytecode_rows::rows;

constinit const std::array<uint8_t, 256> fixed_lengths = [] {
  constexpr std::array<uint8_t, static_cast<size_t>(OperandFormat::wide) + 1> by_format = {1, 1, 2, 3, 2, 3, 2, 2, 3,
                                                                                           5, 5, 4, 3, 5, 0, 0, 0};
  std::array<uint8_t, 256> lengths{};
  for (size_t opcode = 0; opcode < bytecode_count; opcode++)
    lengths[opcode] = by_format[static_cast<size_t>(bytecode_rows::rows[opcode].format)];
  return lengths;
}();

Bytecode branch_bytecode(BasicType type, uint32_t operands, Condition condition) {
  return bytecode_rows::branches_by_key[bytecode_rows::branch_key(type, operands, condition)];
}

Bytecode opposite_branch(Bytecode branch) {
  const BytecodeInfo& row = info(branch);
  return branch_bytecode(row.type, row.popped_slots, opposite(row.implied.condition));
}

}  // namespace vm
