// The quick Templates that have a TemplateId of their own: resolved bytecodes, fused branches and housekeeping.
#include "base/format.hpp"
#include "interp/costs/probe_kinds.hpp"
#include "interp/generators/generators.hpp"
#include "interp/template_forms.hpp"
#include "interp/template_table.hpp"
#include "runtime/thread.hpp"

namespace vm {

using namespace generate;        // NOLINT(google-build-using-namespace)
using namespace template_forms;  // NOLINT(google-build-using-namespace)
using enum BasicType;
using enum TosState;

namespace {

template <typename Resolved>
Forms call_forms(bool is_long) {
  return is_long ? with<layout::LongCall<Resolved>>({}, in_frame) : with<layout::Call<Resolved>>({}, in_frame);
}

}  // namespace

// clang-format off
void TemplateTable::define_quick() {
  using Q = Quick;
  constexpr TemplateArg low_half{void_, true};
  constexpr TemplateArg is_hot{void_, true};
  constexpr TemplateArg has_frame{void_, true};
  constexpr TemplateArg method_lock{void_, LockEntry::for_method};
  //  id and name                                    flags      in    out   generator            arg          forms
  def(Q::load_root,           "load_root",           none,      vtos, atos, load_root,           {},          with<layout::RootConstant>({}, cached));
  def(Q::load_bits,           "load_bits",           untyped,   vtos, vtos, load_bits,           {},          with<layout::NumberConstant>({}, in_frame));
  def(Q::new_instance,        "new_instance",        calls,     vtos, atos, new_instance,        {},          with<layout::NewInstance>({}, cached));
  def(Q::register_finalizer,  "register_finalizer",  calls,     vtos, vtos, register_finalizer,  {},          bare);
  def(Q::new_array,           "new_array",           calls,     itos, atos, new_array,           {},          with<layout::NewArray>({scalar}, cached));
  def(Q::new_multi_array,     "new_multi_array",     calls,     vtos, atos, new_multi_array,     {},          with<layout::NewMultiArray>({}, in_frame));
  def(Q::check_cast,          "check_cast",          can_throw, atos, atos, check_cast,          {},          with<layout::TypeCheck>({loaded}, or_out));
  def(Q::instance_of,         "instance_of",         none,      atos, itos, instance_of,         {},          with<layout::TypeCheck>({loaded}, cached));
  def(Q::check_receiver,      "check_receiver",      can_throw, vtos, vtos, check_receiver,      {},          with<layout::SlotTypeCheck>());
  def(Q::load_then_increment, "load_then_increment", none,      vtos, itos, load_then_increment, {},          with<layout::Increment>({}, cached));
  def(Q::check_frame,         "check_frame",         calls,     vtos, vtos, check_frame,         {},          bare);
  def(Q::count_block,         "count_block",         none,      vtos, vtos, count_block,         {},          with<layout::BlockCountdown>());
  def(Q::count_heat,          "count_heat",          none,      vtos, vtos, count_block,         is_hot,      with<layout::BlockCountdown>());
  def(Q::charge,              "charge",              none,      vtos, vtos, charge,              {},          with<layout::Charge>());
  def(Q::charge_steps,        "charge_steps",        none,      vtos, vtos, charge,              low_half,    with<layout::Charge>());
  def(Q::charge_at_access,    "charge_at_access",    none,      vtos, vtos, charge_at_access,    {},          with<layout::ChargeAtAccess>());
  def(Q::note_run,            "note_run",            none,      vtos, vtos, note_run,            {},          with<layout::RunNote>());
  def(Q::note_run_in_frame,   "note_run_in_frame",   none,      vtos, vtos, note_run,            has_frame,   with<layout::RunNote>());
  def(Q::count_run,           "count_run",           none,      vtos, vtos, count_run,           {},          with<layout::RunNote>());
  def(Q::profile_call,        "profile_call",        calls,     vtos, vtos, profile_call,        {},          with<layout::ProfileCountdown>());
  def(Q::profile_loop,        "profile_loop",        none,      vtos, vtos, profile_loop,        {},          with<layout::LoopProfile>());
  def(Q::profile_block,       "profile_block",       none,      vtos, vtos, profile_block,       {},          with<layout::BlockProfile>());
  def(Q::profile_receiver,    "profile_receiver",    none,      vtos, vtos, profile_receiver,    {},          with<layout::ReceiverProfile>());
  def(Q::lock_receiver,       "lock_receiver",       calls,     atos, vtos, monitor_enter,       method_lock, Forms({in_frame}));
  def(Q::lock_class,          "lock_class",          calls,     vtos, vtos, lock_class,          method_lock, with<layout::ClassLock>());
  def(Q::unlock_method,       "unlock_method",       calls,     vtos, vtos, unlock_method,       {},          bare);
  def(Q::check_unlocked,      "check_unlocked",      calls,     vtos, vtos, check_unlocked,      {},          bare);
  def(Q::enter_gate,          "enter_gate",          calls,     vtos, vtos, enter_gate,          {},          bare);
  def(Q::leave_gate,          "leave_gate",          calls,     vtos, vtos, leave_gate,          {},          bare);
  def(Q::probe,               "probe",               calls,     vtos, vtos, probe,               {void_, ProbeTest::none}, with<layout::Probe>());
  def(Q::probe_callback,      "probe_callback",      calls,     vtos, vtos, probe,               {void_, ProbeTest::callback}, with<layout::Probe>());
  def(Q::probe_frame,         "probe_frame",         calls,     vtos, vtos, probe,               {void_, ProbeTest::frame}, with<layout::Probe>());
  def(Q::probe_static_read,   "probe_static_read",   calls,     vtos, vtos, probe,               {void_, ProbeTest::static_read}, with<layout::Probe>());
  def(Q::probe_read,          "probe_read",          calls,     vtos, vtos, probe,               {void_, ProbeTest::read}, with<layout::Probe>());
  def(Q::probe_write,         "probe_write",         calls,     vtos, vtos, probe,               {void_, ProbeTest::write}, with<layout::Probe>());
  def(Q::count_allocation,    "count_allocation",    none,      vtos, vtos, count_allocation,    {},          with<layout::NewObject>());
  def(Q::get_low_bit,         "get_low_bit",         can_throw, atos, btos, get_low_bit,         {},          with<layout::InstanceField>({loaded}, or_out));
  def(Q::check_not_null,      "check_not_null",      can_throw, atos, vtos, check_not_null,      {},          plain_test_one);
  def(Q::load_pins,           "load_pins",           none,      vtos, vtos, load_pins,           {},          with<layout::Pins>());
}

void TemplateTable::define_fields() {
  for (const BasicType type : {boolean, char_, float_, double_, byte, short_, int_, long_, reference}) {
    const TosState state = tos_state_of(type);
    const auto row = [&](Typed family, const char* name, uint8_t flags, TosState in, TosState out, Generator generator,
                         bool is_volatile, const Forms& forms) {
      def({family, type}, format("{}_{}", name, java_name(type)), flags, in, out, generator, {type, is_volatile}, forms);
    };
    const FormSet value = type == int_ || type == reference ? any : simple;
    //  family and name                                     flags               in     out    generator   volatile
    row(Typed::get_field,           "get_field",           can_throw,          atos,  state, get_field,  false, with<layout::InstanceField>({loaded}, or_out));
    row(Typed::put_field,           "put_field",           can_throw | writes, state, vtos,  put_field,  false, with<layout::InstanceField>({near, value}));
    row(Typed::put_volatile_field,  "put_volatile_field",  can_throw | writes, state, vtos,  put_field,  true,  with<layout::InstanceField>({in_frame, cached}));
    row(Typed::get_static,          "get_static",          none,               vtos,  state, get_static, false, with<layout::StaticField>({}, or_out));
    row(Typed::put_static,          "put_static",          writes,             state, vtos,  put_static, false, with<layout::StaticField>({simple}));
    row(Typed::put_volatile_static, "put_volatile_static", writes,             state, vtos,  put_static, true,  with<layout::StaticField>({cached}));
    if (is_weakly_ordered) {
      row(Typed::get_volatile_field,  "get_volatile_field",  can_throw,        atos,  state, get_field,  true,  with<layout::InstanceField>({near}, cached));
      row(Typed::get_volatile_static, "get_volatile_static", none,             vtos,  state, get_static, true,  with<layout::StaticField>({}, cached));
    }
    if (size_of(type) >= 4) continue;
    row(Typed::return_narrow,       "return",              transfers,          state, vtos,  return_value, false, Forms({simple}));
  }
}

void TemplateTable::define_fused_branches() {
  constexpr const char* suffixes[] = {"eq", "ne", "lt", "ge", "gt", "le"};
  for (int i = 0; i < 6; i++) {
    const auto condition = static_cast<Condition>(i);
    const auto row = [&](Fused family, const char* name, uint8_t flags, TosState in, Generator generator, BasicType type,
                         int if_nan, const Forms& forms) {
      def({family, condition}, format("{}_{}", name, suffixes[i]), flags, in, vtos, generator, {type, condition, if_nan}, forms);
    };
    const Forms compared({near, scalar});
    const Forms compared_floats({cached, simple});
    row(Fused::compare_long,          "if_long",          none, ltos, if_compare,  long_,   0, compared);
    row(Fused::compare_float,         "if_float",         none, ftos, if_floating, float_,  0, compared_floats);
    row(Fused::compare_float_or_nan,  "if_nan_or_float",  none, ftos, if_floating, float_,  1, compared_floats);
    row(Fused::compare_double,        "if_double",        none, dtos, if_floating, double_, 0, compared);
    row(Fused::compare_double_or_nan, "if_nan_or_double", none, dtos, if_floating, double_, 1, compared);
    if (condition != Condition::equal && condition != Condition::not_equal) continue;
    row(Fused::test_bits,       "if_bits",       none,      itos, if_bits,       int_,  0, Forms({loaded, scalar}));
    row(Fused::test_byte_field, "if_byte_field", can_throw, atos, if_byte_field, void_, 0, with<layout::InstanceField>({loaded}));
    row(Fused::test_low_bit,    "if_low_bit",    can_throw, atos, if_low_bit,    void_, 0, with<layout::InstanceField>({loaded}));
    row(Fused::test_instance,   "if_instance",   none,      atos, if_instance,   void_, 0, with<layout::TypeCheck>({loaded}));
    row(Fused::test_class,      "if_class",      can_throw, atos, if_class,      void_, 0, with<layout::ClassGuard>({cached}));
    row(Fused::test_method,     "if_method",     can_throw, atos, if_method,     void_, 0, with<layout::MethodGuard>({cached}));
  }
}
// clang-format on

void TemplateTable::define_calls() {
  constexpr const char* names[] = {"static",        "direct",        "vtable",       "selector",
                                   "linked_static", "linked_direct", "invoke_basic", "link_to_static"};
  constexpr FormSet early{Form::slot, Form::immediate, Form::field, Form::sum};
  for (int k = 0; k < static_cast<int>(CallKind::count); k++) {
    const auto kind = static_cast<CallKind>(k);
    const bool has_receiver = takes_receiver(kind);
    for (uint32_t count = has_receiver ? 1 : 0; count <= max_operands + 1; count++) {
      const bool is_many = count > max_operands;
      Forms forms = is_linked(kind) ? call_forms<layout::LinkedCallee>(is_many) : call_forms<layout::Callee>(is_many);
      for (uint32_t i = 0; i < count && !is_many; i++) {
        const bool is_last = i + 1 == count;
        FormSet set = is_last ? simple : in_frame;
        if (count <= 3 && !is_linked(kind)) set = is_last ? numeric : early;
        if (count <= 3 && !is_linked(kind) && i == 0 && has_receiver) set = near;
        forms.operands[forms.operand_count++] = set;
      }
      def({kind, count}, is_many ? format("call_{}_many", names[k]) : format("call_{}_{}", names[k], count),
          calls | untyped, vtos, vtos, call, {void_, kind, static_cast<int>(count)}, forms);
    }
  }
}

}  // namespace vm
