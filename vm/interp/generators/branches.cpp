#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

void jump(Codelet& c, TemplateArg /*arg*/) { c.jump_to(c.next_word()); }

// Each call has its own copy of the subroutine, so the return address is never read.
void call_subroutine(Codelet& c, TemplateArg /*arg*/) {
  c.masm.store(long_, {frame, 0, c.load_word(&layout::SubroutineCall::return_address)}, 0);
  c.jump_to(c.next_word());
}

void if_zero(Codelet& c, TemplateArg arg) {
  const Reg value = c.input(arg.type);
  c.branch(arg.as<Condition>(), [&](Condition when, Label to) { c.masm.branch(when, arg.type, value, 0, to); });
}

void if_compare(Codelet& c, TemplateArg arg) {
  const Reg left = c.input(arg.type);
  const Source right = c.source(arg.type);
  c.branch(arg.as<Condition>(), [&](Condition when, Label to) { c.masm.branch(when, arg.type, left, right, to); });
}

void if_floating(Codelet& c, TemplateArg arg) {
  const Reg left = c.input(arg.type);
  const Reg right = c.input(arg.type);
  c.branch(arg.as<Condition>(), [&](Condition when, Label to) {
    c.masm.branch_floating(when, (arg.extra != 0) == (when == arg.as<Condition>()), arg.type, left, right, to);
  });
}

void if_bits(Codelet& c, TemplateArg arg) {
  const Reg value = c.input(int_);
  const Source mask = c.source(int_);
  c.branch(arg.as<Condition>(), [&](Condition when, Label to) { c.masm.branch_on_bits(when, value, mask, to); });
}

void if_byte_field(Codelet& c, TemplateArg arg) {
  c.masm.load(byte, tos, c.instance_field(c.input(reference)));
  c.branch(arg.as<Condition>(), [&](Condition when, Label to) { c.masm.branch(when, int_, tos, 0, to); });
}

void if_low_bit(Codelet& c, TemplateArg arg) {
  c.masm.load(byte, tos, c.instance_field(c.input(reference)));
  c.branch(arg.as<Condition>(), [&](Condition when, Label to) { c.masm.branch_on_bits(when, tos, 1, to); });
}

void table_switch(Codelet& c, TemplateArg /*arg*/) {
  const Reg index = c.operand(int_);
  const Address otherwise = c.next_word();
  c.masm.arithmetic(Arithmetic::sub, int_, index, index, c.word(&layout::TableSwitch::lowest_key));
  c.masm.branch(Condition::above_equal, int_, index, c.word(&layout::TableSwitch::case_count),
                c.masm.out_of_line([&c, otherwise] { c.jump_to(otherwise); }));
  c.jump_to({ip, c.length(), index, 2});
}

// A binary search of the keys in [low, high).
void lookup_switch(Codelet& c, TemplateArg /*arg*/) {
  const Reg key = c.operand(int_);
  const Address otherwise = c.next_word();
  const Reg high = c.load_word(&layout::LookupSwitch::case_count);
  const Reg low = c.temporary();
  const Reg middle = c.temporary();
  const Reg keys = c.temporary();
  const Label search = c.masm.new_label();
  const Label found = c.masm.new_label();
  const Label go_lower = c.masm.new_label();
  c.masm.load_address(keys, {ip, c.length(), high, 2});
  c.masm.move_constant(low, 0);

  c.masm.bind(search);
  c.masm.branch(Condition::greater_equal, int_, low, high,
                c.masm.out_of_line([&c, otherwise] { c.jump_to(otherwise); }));
  c.masm.arithmetic(Arithmetic::add, int_, middle, low, high);
  c.masm.arithmetic(Arithmetic::ushr, int_, middle, middle, 1);
  c.masm.load(int_, t6, {keys, 0, middle, 2});
  c.masm.branch(Condition::equal, int_, key, t6, found);
  c.masm.branch(Condition::less, int_, key, t6, go_lower);
  c.masm.arithmetic(Arithmetic::add, int_, low, middle, 1);
  c.masm.jump(search);
  c.masm.bind(go_lower);
  c.masm.move(int_, high, middle);
  c.masm.jump(search);

  c.masm.bind(found);
  c.jump_to({ip, c.length(), middle, 2});
}

}  // namespace vm::generate
