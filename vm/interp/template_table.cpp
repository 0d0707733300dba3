// The bytecodes' Templates. quick_templates.cpp has those that the translator puts in their place.
#include "interp/template_table.hpp"

#include <utility>

#include "base/fatal.hpp"
#include "base/format.hpp"
#include "interp/generators/generators.hpp"
#include "interp/template_forms.hpp"

namespace vm {

using namespace generate;        // NOLINT(google-build-using-namespace)
using namespace template_forms;  // NOLINT(google-build-using-namespace)
using enum Bytecode;
using enum BasicType;
using enum Condition;
using enum TosState;
using Op = Arithmetic;

TemplateTable::TemplateTable() {
  constexpr size_t room_for_named = 64;
  templates_.reserve(TemplateId::first_named + room_for_named);
  templates_.resize(TemplateId::first_named);
  define_constants_and_locals();
  define_arrays_and_stack();
  define_arithmetic();
  define_control();
  define_objects();
  define_wide();
  define_quick();
  define_fields();
  define_fused_branches();
  define_calls();
  define_superinstructions(*this);
  define_shortcuts(*this);
}

// From the end, where the rows that have only a name are.
TemplateId TemplateTable::named(std::string_view name) const {
  for (uint32_t index = size(); index-- != 0;) {
    if (templates_[index].name == name) return TemplateId::at(index);
  }
  fatal(format("there is no template called {}", name));
}

void TemplateTable::def(std::string name, uint8_t flags, TosState in, TosState out, Generator generator,
                        TemplateArg arg, const Forms& forms) {
  templates_.push_back({std::move(name), flags, in, out, generator, arg, forms});
}

void TemplateTable::def(TemplateId id, std::string name, uint8_t flags, TosState in, TosState out, Generator generator,
                        TemplateArg arg, const Forms& forms) {
  templates_[id.index()] = {std::move(name), flags, in, out, generator, arg, forms};
}

void TemplateTable::def(Bytecode code, uint8_t flags, TosState in, TosState out, Generator generator, TemplateArg arg,
                        const Forms& forms) {
  def(code, std::string(info(code).name), flags, in, out, generator, arg, forms);
}

void TemplateTable::def_wide(Bytecode code, uint8_t flags, TosState in, TosState out, Generator generator,
                             TemplateArg arg, const Forms& forms) {
  def(TemplateId::wide(code), format("wide {}", info(code).name), flags, in, out, generator, arg, forms);
}

// clang-format off
void TemplateTable::define_constants_and_locals() {
  //  bytecode         flags                in    out   generator           arg                             forms
  def(nop,             none,                vtos, vtos, do_nothing,         {},                             bare);
  def(aconst_null,     untyped,             vtos, atos, move,               reference,                      constant);
  def(iconst_m1,       untyped,             vtos, itos, move,               int_,                           constant);
  def(iconst_0,        untyped,             vtos, itos, move,               int_,                           constant);
  def(iconst_1,        untyped,             vtos, itos, move,               int_,                           constant);
  def(iconst_2,        untyped,             vtos, itos, move,               int_,                           constant);
  def(iconst_3,        untyped,             vtos, itos, move,               int_,                           constant);
  def(iconst_4,        untyped,             vtos, itos, move,               int_,                           constant);
  def(iconst_5,        untyped,             vtos, itos, move,               int_,                           constant);
  def(lconst_0,        untyped,             vtos, ltos, move,               long_,                          constant);
  def(lconst_1,        untyped,             vtos, ltos, move,               long_,                          constant);
  def(fconst_0,        untyped,             vtos, ftos, move,               float_,                         constant);
  def(fconst_1,        untyped,             vtos, ftos, move,               float_,                         constant);
  def(fconst_2,        untyped,             vtos, ftos, move,               float_,                         constant);
  def(dconst_0,        untyped,             vtos, dtos, move,               double_,                        constant);
  def(dconst_1,        untyped,             vtos, dtos, move,               double_,                        constant);
  def(bipush,          untyped,             vtos, itos, move,               int_,                           constant);
  def(sipush,          untyped,             vtos, itos, move,               int_,                           constant);
  def(ldc,             calls,               vtos, vtos, resolve,            {},                             bare);
  def(ldc_w,           calls,               vtos, vtos, resolve,            {},                             bare);
  def(ldc2_w,          calls,               vtos, vtos, resolve,            {},                             bare);
  def(iload,           untyped,             vtos, itos, move,               int_,                           from_local);
  def(lload,           untyped,             vtos, ltos, move,               long_,                          from_local);
  def(fload,           untyped,             vtos, ftos, move,               float_,                         from_local);
  def(dload,           untyped,             vtos, dtos, move,               double_,                        from_local);
  def(aload,           untyped,             vtos, atos, move,               reference,                      from_local);
  def(iload_0,         untyped,             vtos, itos, move,               int_,                           from_local);
  def(iload_1,         untyped,             vtos, itos, move,               int_,                           from_local);
  def(iload_2,         untyped,             vtos, itos, move,               int_,                           from_local);
  def(iload_3,         untyped,             vtos, itos, move,               int_,                           from_local);
  def(lload_0,         untyped,             vtos, ltos, move,               long_,                          from_local);
  def(lload_1,         untyped,             vtos, ltos, move,               long_,                          from_local);
  def(lload_2,         untyped,             vtos, ltos, move,               long_,                          from_local);
  def(lload_3,         untyped,             vtos, ltos, move,               long_,                          from_local);
  def(fload_0,         untyped,             vtos, ftos, move,               float_,                         from_local);
  def(fload_1,         untyped,             vtos, ftos, move,               float_,                         from_local);
  def(fload_2,         untyped,             vtos, ftos, move,               float_,                         from_local);
  def(fload_3,         untyped,             vtos, ftos, move,               float_,                         from_local);
  def(dload_0,         untyped,             vtos, dtos, move,               double_,                        from_local);
  def(dload_1,         untyped,             vtos, dtos, move,               double_,                        from_local);
  def(dload_2,         untyped,             vtos, dtos, move,               double_,                        from_local);
  def(dload_3,         untyped,             vtos, dtos, move,               double_,                        from_local);
  def(aload_0,         untyped,             vtos, atos, move,               reference,                      from_local);
  def(aload_1,         untyped,             vtos, atos, move,               reference,                      from_local);
  def(aload_2,         untyped,             vtos, atos, move,               reference,                      from_local);
  def(aload_3,         untyped,             vtos, atos, move,               reference,                      from_local);
  def(istore,          untyped,             itos, vtos, move,               int_,                           any_move);
  def(lstore,          untyped,             ltos, vtos, move,               long_,                          any_move);
  def(fstore,          untyped,             ftos, vtos, move,               float_,                         any_move);
  def(dstore,          untyped,             dtos, vtos, move,               double_,                        any_move);
  def(astore,          untyped,             atos, vtos, move,               reference,                      to_local);
  def(istore_0,        untyped,             itos, vtos, move,               int_,                           to_local);
  def(istore_1,        untyped,             itos, vtos, move,               int_,                           to_local);
  def(istore_2,        untyped,             itos, vtos, move,               int_,                           to_local);
  def(istore_3,        untyped,             itos, vtos, move,               int_,                           to_local);
  def(lstore_0,        untyped,             ltos, vtos, move,               long_,                          to_local);
  def(lstore_1,        untyped,             ltos, vtos, move,               long_,                          to_local);
  def(lstore_2,        untyped,             ltos, vtos, move,               long_,                          to_local);
  def(lstore_3,        untyped,             ltos, vtos, move,               long_,                          to_local);
  def(fstore_0,        untyped,             ftos, vtos, move,               float_,                         to_local);
  def(fstore_1,        untyped,             ftos, vtos, move,               float_,                         to_local);
  def(fstore_2,        untyped,             ftos, vtos, move,               float_,                         to_local);
  def(fstore_3,        untyped,             ftos, vtos, move,               float_,                         to_local);
  def(dstore_0,        untyped,             dtos, vtos, move,               double_,                        to_local);
  def(dstore_1,        untyped,             dtos, vtos, move,               double_,                        to_local);
  def(dstore_2,        untyped,             dtos, vtos, move,               double_,                        to_local);
  def(dstore_3,        untyped,             dtos, vtos, move,               double_,                        to_local);
  def(astore_0,        untyped,             atos, vtos, move,               reference,                      to_local);
  def(astore_1,        untyped,             atos, vtos, move,               reference,                      to_local);
  def(astore_2,        untyped,             atos, vtos, move,               reference,                      to_local);
  def(astore_3,        untyped,             atos, vtos, move,               reference,                      to_local);
  def(iinc,            none,                vtos, vtos, increment,          {},                             with<layout::Increment>());
}

void TemplateTable::define_arrays_and_stack() {
  //  bytecode         flags                in    out   generator           arg                             forms
  def(iaload,          can_throw,           itos, itos, array_load,         int_,                           load_element);
  def(laload,          can_throw,           itos, ltos, array_load,         long_,                          load_element);
  def(faload,          can_throw,           itos, ftos, array_load,         float_,                         load_element);
  def(daload,          can_throw,           itos, dtos, array_load,         double_,                        load_element);
  def(aaload,          can_throw,           itos, atos, array_load,         reference,                      load_element);
  def(baload,          can_throw,           itos, btos, array_load,         byte,                           load_element);
  def(caload,          can_throw,           itos, ctos, array_load,         char_,                          load_element);
  def(saload,          can_throw,           itos, stos, array_load,         short_,                         load_element);
  def(iastore,         can_throw | writes,  itos, vtos, array_store,        int_,                           store_element);
  def(lastore,         can_throw | writes,  ltos, vtos, array_store,        long_,                          store_rare_element);
  def(fastore,         can_throw | writes,  ftos, vtos, array_store,        float_,                         store_rare_element);
  def(dastore,         can_throw | writes,  dtos, vtos, array_store,        double_,                        store_element);
  def(aastore,         can_throw | writes,  atos, vtos, array_store,        reference,                      store_element);
  def(bastore,         can_throw | writes,  btos, vtos, array_store,        byte,                           store_element);
  def(castore,         can_throw | writes,  ctos, vtos, array_store,        char_,                          store_element);
  def(sastore,         can_throw | writes,  stos, vtos, array_store,        short_,                         store_rare_element);
  def(arraylength,     can_throw,           atos, itos, array_length,       {},                             one_operand);
  def(pop,             none,                vtos, vtos, shuffle,            {void_, pop},                   with<layout::Shuffle>());
  def(pop2,            none,                vtos, vtos, shuffle,            {void_, pop2},                  with<layout::Shuffle>());
  def(dup,             none,                vtos, vtos, shuffle,            {void_, dup},                   with<layout::Shuffle>());
  def(dup_x1,          none,                vtos, vtos, shuffle,            {void_, dup_x1},                with<layout::Shuffle>());
  def(dup_x2,          none,                vtos, vtos, shuffle,            {void_, dup_x2},                with<layout::Shuffle>());
  def(dup2,            none,                vtos, vtos, shuffle,            {void_, dup2},                  with<layout::Shuffle>());
  def(dup2_x1,         none,                vtos, vtos, shuffle,            {void_, dup2_x1},               with<layout::Shuffle>());
  def(dup2_x2,         none,                vtos, vtos, shuffle,            {void_, dup2_x2},               with<layout::Shuffle>());
  def(swap,            none,                vtos, vtos, shuffle,            {void_, swap},                  with<layout::Shuffle>());
}

void TemplateTable::define_arithmetic() {
  //  bytecode         flags                in    out   generator           arg                             forms
  def(iadd,            none,                itos, itos, binary,             {int_, Op::add},                accumulate);
  def(ladd,            none,                ltos, ltos, binary,             {long_, Op::add},               accumulate);
  def(fadd,            none,                ftos, ftos, binary,             {float_, Op::add},              rare_binary);
  def(dadd,            none,                dtos, dtos, binary,             {double_, Op::add},             accumulate);
  def(isub,            none,                itos, itos, binary,             {int_, Op::sub},                subtraction);
  def(lsub,            none,                ltos, ltos, binary,             {long_, Op::sub},               rare_binary);
  def(fsub,            none,                ftos, ftos, binary,             {float_, Op::sub},              rare_binary);
  def(dsub,            none,                dtos, dtos, binary,             {double_, Op::sub},             subtraction);
  def(imul,            none,                itos, itos, binary,             {int_, Op::mul},                common_binary);
  def(lmul,            none,                ltos, ltos, binary,             {long_, Op::mul},               rare_binary);
  def(fmul,            none,                ftos, ftos, binary,             {float_, Op::mul},              rare_binary);
  def(dmul,            none,                dtos, dtos, binary,             {double_, Op::mul},             common_binary);
  def(idiv,            can_throw,           itos, itos, divide,             {int_, Op::div},                common_binary);
  def(ldiv,            can_throw,           ltos, ltos, divide,             {long_, Op::div},               rare_binary);
  def(fdiv,            none,                ftos, ftos, binary,             {float_, Op::div},              rare_binary);
  def(ddiv,            none,                dtos, dtos, binary,             {double_, Op::div},             common_binary);
  def(irem,            can_throw,           itos, itos, divide,             {int_, Op::rem},                common_binary);
  def(lrem,            can_throw,           ltos, ltos, divide,             {long_, Op::rem},               rare_binary);
  def(frem,            none,                ftos, ftos, floating_remainder, {float_, Op::rem},              plain_binary);
  def(drem,            none,                dtos, dtos, floating_remainder, {double_, Op::rem},             plain_binary);
  def(ineg,            none,                itos, itos, unary,              {int_, Unary::negate},          one_operand);
  def(lneg,            none,                ltos, ltos, unary,              {long_, Unary::negate},         one_operand);
  def(fneg,            none,                ftos, ftos, unary,              {float_, Unary::negate},        one_operand);
  def(dneg,            none,                dtos, dtos, unary,              {double_, Unary::negate},       one_operand);
  def(ishl,            none,                itos, itos, shift,              {int_, Op::shl},                shift_forms);
  def(lshl,            none,                itos, ltos, shift,              {long_, Op::shl},               shift_forms);
  def(ishr,            none,                itos, itos, shift,              {int_, Op::shr},                shift_forms);
  def(lshr,            none,                itos, ltos, shift,              {long_, Op::shr},               shift_forms);
  def(iushr,           none,                itos, itos, shift,              {int_, Op::ushr},               shift_forms);
  def(lushr,           none,                itos, ltos, shift,              {long_, Op::ushr},              shift_forms);
  def(iand,            none,                itos, itos, binary,             {int_, Op::and_},               common_binary);
  def(land,            none,                ltos, ltos, binary,             {long_, Op::and_},              rare_binary);
  def(ior,             none,                itos, itos, binary,             {int_, Op::or_},                common_binary);
  def(lor,             none,                ltos, ltos, binary,             {long_, Op::or_},               rare_binary);
  def(ixor,            none,                itos, itos, binary,             {int_, Op::xor_},               common_binary);
  def(lxor,            none,                ltos, ltos, binary,             {long_, Op::xor_},              rare_binary);
  def(i2l,             none,                itos, ltos, convert,            {long_, int_},                  one_operand);
  def(i2f,             none,                itos, ftos, convert,            {float_, int_},                 one_operand);
  def(i2d,             none,                itos, dtos, convert,            {double_, int_},                one_operand);
  def(l2i,             none,                ltos, itos, convert,            {int_, long_},                  one_operand);
  def(l2f,             none,                ltos, ftos, convert,            {float_, long_},                one_operand);
  def(l2d,             none,                ltos, dtos, convert,            {double_, long_},               one_operand);
  def(f2i,             none,                ftos, itos, convert,            {int_, float_},                 one_operand);
  def(f2l,             none,                ftos, ltos, convert,            {long_, float_},                one_operand);
  def(f2d,             none,                ftos, dtos, convert,            {double_, float_},              one_operand);
  def(d2i,             none,                dtos, itos, convert,            {int_, double_},                one_operand);
  def(d2l,             none,                dtos, ltos, convert,            {long_, double_},               one_operand);
  def(d2f,             none,                dtos, ftos, convert,            {float_, double_},              one_operand);
  def(i2b,             none,                itos, btos, convert,            {byte, int_},                   one_operand);
  def(i2c,             none,                itos, ctos, convert,            {char_, int_},                  one_operand);
  def(i2s,             none,                itos, stos, convert,            {short_, int_},                 one_operand);
  def(lcmp,            none,                ltos, itos, compare,            {long_, 0},                     comparison);
  def(fcmpl,           none,                ftos, itos, compare,            {float_, -1},                   comparison);
  def(fcmpg,           none,                ftos, itos, compare,            {float_, 1},                    comparison);
  def(dcmpl,           none,                dtos, itos, compare,            {double_, -1},                  comparison);
  def(dcmpg,           none,                dtos, itos, compare,            {double_, 1},                   comparison);
}

void TemplateTable::define_control() {
  //  bytecode         flags                in    out   generator           arg                             forms
  def(ifeq,            none,                itos, vtos, if_zero,            {int_, equal},                  test_one);
  def(ifne,            none,                itos, vtos, if_zero,            {int_, not_equal},              test_one);
  def(iflt,            none,                itos, vtos, if_zero,            {int_, less},                   test_one);
  def(ifge,            none,                itos, vtos, if_zero,            {int_, greater_equal},          test_one);
  def(ifgt,            none,                itos, vtos, if_zero,            {int_, greater},                test_one);
  def(ifle,            none,                itos, vtos, if_zero,            {int_, less_equal},             test_one);
  def(if_icmpeq,       none,                itos, vtos, if_compare,         {int_, equal},                  test_two);
  def(if_icmpne,       none,                itos, vtos, if_compare,         {int_, not_equal},              test_two);
  def(if_icmplt,       none,                itos, vtos, if_compare,         {int_, less},                   test_two);
  def(if_icmpge,       none,                itos, vtos, if_compare,         {int_, greater_equal},          test_two);
  def(if_icmpgt,       none,                itos, vtos, if_compare,         {int_, greater},                test_two);
  def(if_icmple,       none,                itos, vtos, if_compare,         {int_, less_equal},             test_two);
  def(if_acmpeq,       none,                atos, vtos, if_compare,         {reference, equal},             plain_test_two);
  def(if_acmpne,       none,                atos, vtos, if_compare,         {reference, not_equal},         plain_test_two);
  def(ifnull,          none,                atos, vtos, if_zero,            {reference, equal},             plain_test_one);
  def(ifnonnull,       none,                atos, vtos, if_zero,            {reference, not_equal},         plain_test_one);
  def(goto_,           transfers,           vtos, vtos, jump,               {},                             bare);
  def(goto_w,          transfers,           vtos, vtos, jump,               {},                             bare);
  def(ret,             transfers,           vtos, vtos, jump,               {},                             bare);
  def(jsr,             transfers,           vtos, vtos, call_subroutine,    {},                             with<layout::SubroutineCall>());
  def(jsr_w,           transfers,           vtos, vtos, call_subroutine,    {},                             with<layout::SubroutineCall>());
  def(tableswitch,     transfers,           itos, vtos, table_switch,       {},                             with<layout::TableSwitch>({loaded}));
  def(lookupswitch,    transfers,           itos, vtos, lookup_switch,      {},                             with<layout::LookupSwitch>({loaded}));
  def(ireturn,         transfers,           itos, vtos, return_value,       int_,                           consume);
  def(lreturn,         transfers,           ltos, vtos, return_value,       long_,                          consume);
  def(freturn,         transfers,           ftos, vtos, return_value,       float_,                         consume);
  def(dreturn,         transfers,           dtos, vtos, return_value,       double_,                        consume);
  def(areturn,         transfers,           atos, vtos, return_value,       reference,                      consume);
  def(return_,         transfers,           vtos, vtos, return_void,        {},                             bare);
  def(athrow,          calls | transfers,   atos, vtos, throw_exception,    {},                             plain_test_one);
}

void TemplateTable::define_objects() {
  //  bytecode         flags                in    out   generator           arg                             forms
  def(getstatic,       calls,               vtos, vtos, resolve,            {},                             bare);
  def(putstatic,       calls,               vtos, vtos, resolve,            {},                             bare);
  def(getfield,        calls,               vtos, vtos, resolve,            {},                             bare);
  def(putfield,        calls,               vtos, vtos, resolve,            {},                             bare);
  def(invokevirtual,   calls,               vtos, vtos, resolve,            {},                             bare);
  def(invokespecial,   calls,               vtos, vtos, resolve,            {},                             bare);
  def(invokestatic,    calls,               vtos, vtos, resolve,            {},                             bare);
  def(invokeinterface, calls,               vtos, vtos, resolve,            {},                             bare);
  def(invokedynamic,   calls,               vtos, vtos, resolve,            {},                             bare);
  def(new_,            calls,               vtos, vtos, resolve,            {},                             bare);
  def(newarray,        calls,               vtos, vtos, resolve,            {},                             bare);
  def(anewarray,       calls,               vtos, vtos, resolve,            {},                             bare);
  def(multianewarray,  calls,               vtos, vtos, resolve,            {},                             bare);
  def(checkcast,       calls,               vtos, vtos, resolve,            {},                             bare);
  def(instanceof,      calls,               vtos, vtos, resolve,            {},                             bare);
  def(monitorenter,    calls,               atos, vtos, monitor_enter,      {void_, 0},                     plain_test_one);
  def(monitorexit,     calls,               atos, vtos, monitor_exit,       {},                             plain_test_one);
}

// The prefix has no codelet: the translator reads it, and takes the instruction's Template from this table.
void TemplateTable::define_wide() {
  //  bytecode         flags                in    out   generator           arg                             forms
  def(wide,            transfers,           vtos, vtos, nullptr,            {},                             bare);
  def_wide(iload,      untyped,             vtos, itos, move,               int_,                           from_local);
  def_wide(lload,      untyped,             vtos, ltos, move,               long_,                          from_local);
  def_wide(fload,      untyped,             vtos, ftos, move,               float_,                         from_local);
  def_wide(dload,      untyped,             vtos, dtos, move,               double_,                        from_local);
  def_wide(aload,      untyped,             vtos, atos, move,               reference,                      from_local);
  def_wide(istore,     untyped,             itos, vtos, move,               int_,                           to_local);
  def_wide(lstore,     untyped,             ltos, vtos, move,               long_,                          to_local);
  def_wide(fstore,     untyped,             ftos, vtos, move,               float_,                         to_local);
  def_wide(dstore,     untyped,             dtos, vtos, move,               double_,                        to_local);
  def_wide(astore,     untyped,             atos, vtos, move,               reference,                      to_local);
  def_wide(iinc,       none,                vtos, vtos, increment,          {},                             with<layout::Increment>());
  def_wide(ret,        transfers,           vtos, vtos, jump,               {},                             bare);
}
// clang-format on

}  // namespace vm
