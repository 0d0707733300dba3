// Calls of small library methods. The common case is done in place, and any other makes the call after all,
// so that exceptions and their stack traces are the library's own.
#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "object/klass.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

// The arguments, which the common case leaves unchanged until it cannot fail.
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
    after_all = c.out_of_line([&c, offsets] {
      c.masm.load(int_, t6, c.fixed_word(1));
      c.masm.arithmetic(Arithmetic::add, long_, t6, t6, frame);
      for (const auto& [value, place] : offsets) c.masm.store(long_, {t6, place}, value);
      c.masm.load(int_, t0, c.fixed_word(0));
      c.push_frame(t6);
      c.stubs.enter_method();
    });
  }

  std::vector<Reg> arguments;
  Label after_all{};
};

// The field whose offset is in a fixed word.
void load_field(Codelet& c, BasicType type, Reg to, Reg object, int word) {
  c.masm.load(int_, to, c.fixed_word(word));
  c.masm.load(type, to, c.field_address(object, to));
}

constexpr int string_value = 2;
constexpr int string_coder = 3;

// Of an Unsafe access. One outside the heap can fault, which the native sees to.
Address unsafe_address(Codelet& c, const Call& call) {
  c.masm.branch(Condition::equal, int_, call.arguments[1], 0, call.after_all);
  return c.field_address(call.arguments[1], call.arguments[2]);
}

}  // namespace

void string_length(Codelet& c, TemplateArg /*arg*/) {
  const Reg string = c.operand(reference);
  c.check_not_null(string);
  load_field(c, reference, t6, string, string_value);
  load_field(c, byte, t7, string, string_coder);
  c.masm.load(int_, tos, in_object(t6, Object::length_offset));
  c.masm.arithmetic(Arithmetic::ushr, int_, tos, tos, t7);
  c.result(int_);
}

void string_char_at(Codelet& c, TemplateArg /*arg*/) {
  const Call call(c, {reference, int_}, true);
  const Reg index = call.arguments[1];
  load_field(c, reference, t6, call.arguments[0], string_value);
  load_field(c, byte, t7, call.arguments[0], string_coder);
  c.masm.branch(Condition::not_equal, int_, t7, 0, call.after_all);
  c.masm.branch(Condition::above_equal, int_, index, in_object(t6, Object::length_offset), call.after_all);
  c.masm.load(boolean, tos, c.element_address(t6, index, byte, t6));  // As a boolean is: without the sign.
  c.result(char_);
}

void string_hash_code(Codelet& c, TemplateArg /*arg*/) {
  const Call call(c, {reference}, true);
  load_field(c, int_, t6, call.arguments[0], 2);
  c.masm.branch(Condition::equal, int_, t6, 0, call.after_all);
  c.masm.move(int_, tos, t6);
  c.result(int_);
}

void require_non_null(Codelet& c, TemplateArg arg) {
  const Call call = arg.detail == 1 ? Call(c, {reference}, false) : Call(c, {reference, reference}, false);
  c.masm.branch(Condition::equal, int_, call.arguments[0], 0, call.after_all);
  c.masm.move(reference, tos, call.arguments[0]);
  c.result(reference);
}

void check_index(Codelet& c, TemplateArg /*arg*/) {
  const Call call(c, {int_, int_}, false);
  c.masm.branch(Condition::less, int_, call.arguments[0], 0, call.after_all);
  c.masm.branch(Condition::greater_equal, int_, call.arguments[0], call.arguments[1], call.after_all);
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
  load_field(c, int_, wanted, call.arguments[0], 2);
  c.masm.load(int_, actual, in_object(object, Object::klass_offset));
  c.masm.load(int_, offset, at(wanted, offsetof(KlassHeader, supertype_offset)));
  c.check_subtype(actual, wanted, offset, call.after_all);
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

}  // namespace vm::generate
