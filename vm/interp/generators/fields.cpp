#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/layouts.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

// Statics live in the Class object, which moves, so the instruction names the root that holds it.
Address static_field(Codelet& c) {
  const Reg mirror = c.load_word(&layout::StaticField::mirror_cell);
  c.masm.load(reference, mirror, {mirror});
  return c.field_address(mirror, c.load_word(&layout::StaticField::offset));
}

// A volatile read acquires.
void load_field_result(Codelet& c, TemplateArg arg, Address field) {
  c.masm.load(arg.type, tos_register(arg.type), ordered(field, arg.as<bool>()));
  c.result(arg.type);
}

// A volatile write releases, and no later read passes it.
void store_field(Codelet& c, TemplateArg arg, Address field, Reg value) {
  c.store_in_heap(arg.type, ordered(field, arg.as<bool>()), value);
  if (arg.as<bool>()) c.masm.full_barrier();
}

}  // namespace

void get_field(Codelet& c, TemplateArg arg) { load_field_result(c, arg, c.instance_field(c.input(reference))); }

// The getter of a boolean field. Unsafe can store any byte there, and ireturn keeps only its lowest bit.
void get_low_bit(Codelet& c, TemplateArg /*arg*/) {
  c.masm.load(boolean, tos, c.instance_field(c.input(reference)));
  c.masm.arithmetic(Arithmetic::and_, int_, tos, tos, 1);
  c.result(boolean);
}

void put_field(Codelet& c, TemplateArg arg) {
  const Reg object = c.input(reference);
  const Reg value = arg.type == boolean ? c.operand(arg.type) : c.input(arg.type);
  store_field(c, arg, c.instance_field(object), value);
}

void get_static(Codelet& c, TemplateArg arg) { load_field_result(c, arg, static_field(c)); }

void put_static(Codelet& c, TemplateArg arg) {
  const Reg value = c.operand(arg.type);
  store_field(c, arg, static_field(c), value);
}

}  // namespace vm::generate
