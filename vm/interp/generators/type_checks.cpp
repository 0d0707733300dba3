#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/layouts.hpp"
#include "object/klass.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

// Goes on for an instance of the instruction's class. `failure` is given the object's class and the wanted one.
template <typename Failure>
void test_class(Codelet& c, Reg object, Label if_null, Failure failure) {
  c.masm.branch(Condition::equal, int_, object, 0, if_null);
  const Reg actual = c.temporary();
  c.masm.load(int_, actual, in_object(object, Object::klass_offset));
  const Reg wanted = c.load_word(&layout::TypeCheck::klass);
  c.check_subtype(actual, wanted, c.load_word(&layout::TypeCheck::supertype_offset), failure(actual, wanted));
}

void test_instance(Codelet& c, Label otherwise) {
  test_class(c, c.operand(reference), otherwise, [&](Reg, Reg) { return otherwise; });
}

}  // namespace

void check_cast(Codelet& c, TemplateArg /*arg*/) {
  const Label passed = c.masm.new_label();
  test_class(c, c.operand(reference), passed,
             [&](Reg actual, Reg wanted) { return c.fault(Fault::cast, actual, wanted); });
  c.masm.bind(passed);
  c.result(reference);
}

// The verifier lets any object pass for an interface, so an invokespecial inside one must look.
void check_receiver(Codelet& c, TemplateArg /*arg*/) {
  const Label passed = c.masm.new_label();
  c.masm.load(reference, tos, {frame, 0, c.load_word(&layout::SlotTypeCheck::object)});
  test_class(c, tos, passed, [&](Reg actual, Reg wanted) { return c.fault(Fault::receiver, actual, wanted); });
  c.masm.bind(passed);
}

void instance_of(Codelet& c, TemplateArg /*arg*/) {
  const Label done = c.masm.new_label();
  test_instance(c, c.masm.out_of_line([&c, done] {
    c.masm.move_constant(tos, 0);
    c.masm.jump(done);
  }));
  c.masm.move_constant(tos, 1);
  c.masm.bind(done);
  c.result(int_);
}

void if_instance(Codelet& c, TemplateArg arg) {
  if (arg.as<Condition>() == Condition::not_equal) {
    c.branch_unless([&](Label skip) { test_instance(c, skip); });
    return;
  }
  const Label taken = c.masm.new_label();
  test_instance(c, taken);
  const Address target = c.next_word();
  c.dispatch();
  c.masm.bind(taken);
  c.jump_to(target);
  c.omit_dispatch();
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
