#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "object/klass.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

Reg class_of(Codelet& c, Reg object) {
  const Reg klass = c.temporary();
  c.masm.load(int_, klass, in_object(object, Object::klass_offset));
  return klass;
}

void check_element_class(Codelet& c, Reg array, Reg value) {
  const Label fits = c.masm.new_label();
  c.masm.branch(Condition::equal, int_, value, 0, fits);
  const Reg actual = class_of(c, value);
  const Reg wanted = class_of(c, array);
  const Reg offset = c.temporary();
  c.masm.load(int_, wanted, at(wanted, offsetof(KlassHeader, component)));
  c.masm.load(int_, offset, at(wanted, offsetof(KlassHeader, supertype_offset)));
  c.check_subtype(actual, wanted, offset, c.fault(Fault::array_store, actual));
  c.masm.bind(fits);
}

// bastore serves arrays of boolean too, which keep the low bit only.
void narrow_if_boolean(Codelet& c, Reg array, Reg value) {
  c.masm.load(int_, t6, in_object(array, Object::klass_offset));
  c.masm.arithmetic(Arithmetic::and_, int_, value, value, at(t6, offsetof(KlassHeader, element_mask)));
}

}  // namespace

void array_length(Codelet& c, TemplateArg /*arg*/) {
  const Reg array = c.input(reference);
  c.check_not_null(array);
  c.masm.load(int_, tos, in_object(array, Object::length_offset));
  c.result(int_);
}

void array_load(Codelet& c, TemplateArg arg) {
  const Reg array = c.input(reference);
  const Reg index = c.input(int_);
  c.check_index(array, index);
  c.masm.load(arg.type, tos_register(arg.type), c.element_address(array, index, arg.type, t6));
  c.result(arg.type);
}

void array_store(Codelet& c, TemplateArg arg) {
  const Reg array = c.input(reference);
  const Reg index = c.input(int_);
  const bool narrows = arg.type == byte && c.tuning.detail != fits_boolean;
  const Reg value = narrows ? c.operand(arg.type) : c.input(arg.type);
  c.check_index(array, index);
  if (arg.type == reference) check_element_class(c, array, value);
  if (narrows) narrow_if_boolean(c, array, value);
  c.store_in_heap(arg.type, c.element_address(array, index, arg.type, t6), value);
}

}  // namespace vm::generate
