// The Templates that intrinsics/table.cpp names. Each does the common case of a small library method in place. In any
// other case it makes the call after all, so that exceptions and their stack traces are the library's own.
#include "base/memory/memory_order.hpp"
#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/layouts.hpp"
#include "interp/template_forms.hpp"
#include "interp/template_table.hpp"
#include "object/klass.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

// Loads the arguments, and emits the slow path that calls the method with them. The fast path must leave their
// registers unchanged for as long as it may branch there.
struct Call {
  Call(Codelet& c, std::initializer_list<BasicType> types, bool has_receiver) {
    std::vector<std::pair<Reg, int32_t>> offsets;
    int32_t offset = 0;
    for (const BasicType type : types) {
      arguments.push_back(c.operand(type));
      offsets.emplace_back(arguments.back(), offset);
      offset += static_cast<int32_t>(slots_of(type) * sizeof(Slot));
    }
    if (has_receiver) c.check_not_null(arguments[0]);
    slow_path = c.slow_call([&c, offsets] {
      c.masm.load(int_, t6, c.word(&layout::Shortcut::callee_frame));
      c.masm.arithmetic(Arithmetic::add, long_, t6, t6, frame);
      for (const auto& [value, place] : offsets) c.masm.store(long_, {t6, place}, value);
      c.masm.load(int_, t0, c.word(&layout::Shortcut::method));
      c.push_frame(t6);
      c.stubs.enter_method();
    });
  }

  std::vector<Reg> arguments;
  Label slow_path{};
};

// The field whose offset is in a fixed word.
void load_field(Codelet& c, BasicType type, Reg to, Reg object, Address offset_word) {
  c.masm.load(int_, to, offset_word);
  c.masm.load(type, to, c.field_address(object, to));
}

// Leaves a String's bytes in t6, and its coder in t7.
void load_value_and_coder(Codelet& c, Reg string) {
  load_field(c, reference, t6, string, c.word(&layout::StringShortcut::value_offset));
  load_field(c, byte, t7, string, c.word(&layout::StringShortcut::coder_offset));
}

// An access outside the heap has a null base. It takes the slow path, because the native handles its faults.
Address unsafe_address(Codelet& c, const Call& call) {
  c.masm.branch(Condition::equal, int_, call.arguments[1], 0, call.slow_path);
  return c.field_address(call.arguments[1], call.arguments[2]);
}

void string_length(Codelet& c, TemplateArg /*arg*/) {
  const Reg string = c.operand(reference);
  c.check_not_null(string);
  load_value_and_coder(c, string);
  c.masm.load(int_, tos, in_object(t6, Object::length_offset));
  c.masm.arithmetic(Arithmetic::ushr, int_, tos, tos, t7);
  c.result(int_);
}

void string_char_at(Codelet& c, TemplateArg /*arg*/) {
  const Call call(c, {reference, int_}, true);
  const Reg index = call.arguments[1];
  load_value_and_coder(c, call.arguments[0]);
  c.masm.branch(Condition::not_equal, int_, t7, 0, call.slow_path);
  c.masm.branch(Condition::above_equal, int_, index, in_object(t6, Object::length_offset), call.slow_path);
  c.masm.load(boolean, tos, c.element_address(t6, index, byte, t6));  // As a boolean is: without the sign.
  c.result(char_);
}

void string_hash_code(Codelet& c, TemplateArg /*arg*/) {
  const Call call(c, {reference}, true);
  load_field(c, int_, t6, call.arguments[0], c.word(&layout::FieldShortcut::field_offset));
  c.masm.branch(Condition::equal, int_, t6, 0, call.slow_path);
  c.masm.move(int_, tos, t6);
  c.result(int_);
}

void require_non_null(Codelet& c, TemplateArg arg) {
  const Call call = arg.detail == 1 ? Call(c, {reference}, false) : Call(c, {reference, reference}, false);
  c.masm.branch(Condition::equal, int_, call.arguments[0], 0, call.slow_path);
  c.masm.move(reference, tos, call.arguments[0]);
  c.result(reference);
}

void check_index(Codelet& c, TemplateArg /*arg*/) {
  const Call call(c, {int_, int_}, false);
  c.masm.branch(Condition::less, int_, call.arguments[0], 0, call.slow_path);
  c.masm.branch(Condition::greater_equal, int_, call.arguments[0], call.arguments[1], call.slow_path);
  c.masm.move(int_, tos, call.arguments[0]);
  c.result(int_);
}

void class_cast(Codelet& c, TemplateArg /*arg*/) {
  const Call call(c, {reference, reference}, true);
  const Reg object = call.arguments[1];
  const Reg wanted = c.temporary();
  const Reg actual = c.temporary();
  const Reg offset = c.temporary();
  const Label passed = c.masm.new_label();
  c.masm.branch(Condition::equal, int_, object, 0, passed);
  load_field(c, int_, wanted, call.arguments[0], c.word(&layout::FieldShortcut::field_offset));
  c.masm.load(int_, actual, in_object(object, Object::klass_offset));
  c.masm.load(int_, offset, at(wanted, offsetof(KlassHeader, supertype_offset)));
  c.check_subtype(actual, wanted, offset, call.slow_path);
  c.masm.bind(passed);
  c.masm.move(reference, tos, object);
  c.result(reference);
}

void unsafe_get(Codelet& c, TemplateArg arg) {
  const Call call(c, {reference, reference, long_}, true);
  c.masm.load(arg.type, tos, ordered(unsafe_address(c, call), arg.as<bool>()));
  c.result(arg.type);
}

void unsafe_put(Codelet& c, TemplateArg arg) {
  const Call call(c, {reference, reference, long_, arg.type}, true);
  c.store_in_heap(arg.type, unsafe_address(c, call), call.arguments[3]);
  c.skip_result();
}

}  // namespace

// clang-format off
void define_shortcuts(TemplateTable& table) {
  using namespace template_forms;  // NOLINT(google-build-using-namespace)
  using enum Template::Flag;
  using enum TosState;
  using Op = Arithmetic;
  constexpr Forms get = with<layout::Shortcut>({cached, in_frame, simple}, in_frame);
  constexpr Forms put = with<layout::Shortcut>({in_frame, in_frame, simple, cached}, in_frame);
  //        name               flags      in    out   generator       arg                            forms
  table.def("square_root",     none,      dtos, dtos, unary,          {double_, Unary::square_root}, one_operand);
  table.def("absolute_double", none,      dtos, dtos, unary,          {double_, Unary::absolute},    one_operand);
  table.def("min_int",         none,      itos, itos, binary,         {int_, Op::min},               rare_binary);
  table.def("max_int",         none,      itos, itos, binary,         {int_, Op::max},               rare_binary);
  table.def("min_long",        none,      ltos, ltos, binary,         {long_, Op::min},              plain_binary);
  table.def("max_long",        none,      ltos, ltos, binary,         {long_, Op::max},              plain_binary);
  table.def("get_class",       can_throw, atos, atos, get_class,      {},                            one_operand);
  table.def("current_thread",  none,      vtos, atos, current_thread, {},                            Forms({}, cached));

  table.def("string_length",           can_throw, atos, itos, string_length,    {},         with<layout::StringShortcut>({loaded}, cached));
  table.def("string_char_at",          calls,     itos, ctos, string_char_at,   {},         with<layout::StringShortcut>({near, numeric}, in_frame));
  table.def("string_hash_code",        calls,     atos, itos, string_hash_code, {},         with<layout::FieldShortcut>({near}, in_frame));
  table.def("require_non_null",        calls,     atos, atos, require_non_null, {void_, 1}, with<layout::Shortcut>({near}, in_frame));
  table.def("require_non_null_or_say", calls,     atos, atos, require_non_null, {void_, 2}, with<layout::Shortcut>({in_frame, cached}, in_frame));
  table.def("check_index",             calls,     itos, itos, check_index,      {},         with<layout::Shortcut>({cached, scalar}, in_frame));
  table.def("class_cast",              calls,     atos, atos, class_cast,       {},         with<layout::FieldShortcut>({near, near}, in_frame));
  table.def("unsafe_get_byte",         calls,     ltos, btos, unsafe_get,       byte,       get);
  table.def("unsafe_get_int",          calls,     ltos, itos, unsafe_get,       int_,       get);
  table.def("unsafe_get_long",         calls,     ltos, ltos, unsafe_get,       long_,      get);
  table.def("unsafe_get_reference",    calls,     ltos, atos, unsafe_get,       reference,  get);
  table.def("unsafe_put_int",          calls,     itos, vtos, unsafe_put,       int_,       put);
  table.def("unsafe_put_long",         calls,     ltos, vtos, unsafe_put,       long_,      put);
  table.def("unsafe_put_reference",    calls,     atos, vtos, unsafe_put,       reference,  put);
  if (!is_weakly_ordered) return;
  table.def("unsafe_get_volatile_int",       calls, ltos, itos, unsafe_get, {int_, true},      get);
  table.def("unsafe_get_volatile_long",      calls, ltos, ltos, unsafe_get, {long_, true},     get);
  table.def("unsafe_get_volatile_reference", calls, ltos, atos, unsafe_get, {reference, true}, get);
}
// clang-format on

}  // namespace vm::generate
