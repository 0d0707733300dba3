#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/layouts.hpp"
#include "object/klass.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

// Loads the class of an object that is not null, and the instruction's own.
protocol::SubtypeTest load_classes(Codelet& c, Reg object) {
  const Reg actual = c.temporary();
  c.masm.load(int_, actual, in_object(object, Object::klass_offset));
  const Reg wanted = c.load_word(&layout::TypeCheck::klass);
  c.masm.load(int_, t6, c.word(&layout::TypeCheck::supertype_offset));
  return c.subtype_test(actual, wanted, t6);
}

// Null passes.
void check_instance(Codelet& c, Reg object, Fault kind) {
  const Label passed = c.masm.new_label();
  c.masm.branch(Condition::equal, int_, object, 0, passed);
  const protocol::SubtypeTest test = load_classes(c, object);
  protocol::check_subtype(c.masm, test, c.fault(kind, test.klass, std::get<Reg>(test.wanted)));
  c.masm.bind(passed);
}

void branch_on_instance(Codelet& c, Reg object, bool if_instance, Label target) {
  const Label onward = c.masm.new_label();
  c.masm.branch(Condition::equal, int_, object, 0, if_instance ? onward : target);
  protocol::branch_on_subtype(c.masm, load_classes(c, object), if_instance, target);
  c.masm.bind(onward);
}

// In t6.
void load_class_of_operand(Codelet& c) {
  const Reg object = c.input(reference);
  c.check_not_null(object);
  c.masm.load(int_, t6, in_object(object, Object::klass_offset));
}

}  // namespace

void check_not_null(Codelet& c, TemplateArg /*arg*/) { c.check_not_null(c.input(reference)); }

void check_cast(Codelet& c, TemplateArg /*arg*/) {
  check_instance(c, c.operand(reference), Fault::cast);
  c.result(reference);
}

// The verifier lets any object pass for an interface, so an invokespecial inside one must look.
void check_receiver(Codelet& c, TemplateArg /*arg*/) {
  c.masm.load(reference, tos, {frame, 0, c.load_word(&layout::SlotTypeCheck::object)});
  check_instance(c, tos, Fault::receiver);
}

void instance_of(Codelet& c, TemplateArg /*arg*/) {
  const Label done = c.masm.new_label();
  const Label otherwise = c.masm.new_label();
  branch_on_instance(c, c.input(reference), false, otherwise);
  c.masm.move_constant(tos, 1);
  c.masm.jump(done);
  c.masm.bind(otherwise);
  c.masm.move_constant(tos, 0);
  c.masm.bind(done);
  c.result(int_);
}

void if_instance(Codelet& c, TemplateArg arg) {
  const Reg object = c.input(reference);
  c.branch(arg.as<Condition>(),
           [&](Condition when, Label to) { branch_on_instance(c, object, when == Condition::not_equal, to); });
}

void if_class(Codelet& c, TemplateArg arg) {
  load_class_of_operand(c);
  c.branch(arg.as<Condition>(),
           [&](Condition when, Label to) { c.masm.branch(when, int_, t6, c.word(&layout::ClassGuard::klass), to); });
}

// Compares the method that a virtual call would find.
void if_method(Codelet& c, TemplateArg arg) {
  load_class_of_operand(c);
  c.masm.load(int_, t7, c.word(&layout::MethodGuard::vtable_offset));
  c.masm.load(int_, t6, {t6, 0, t7});
  c.branch(arg.as<Condition>(),
           [&](Condition when, Label to) { c.masm.branch(when, int_, t6, c.word(&layout::MethodGuard::method), to); });
}

void get_class(Codelet& c, TemplateArg /*arg*/) {
  const Reg object = c.operand(reference);
  c.check_not_null(object);
  c.masm.load(int_, tos, in_object(object, Object::klass_offset));
  c.masm.load(int_, tos, at(tos, offsetof(KlassHeader, mirror_cell)));
  c.masm.load(reference, tos, {tos});
  c.result(reference);
}

}  // namespace vm::generate
