
#include "base/remainder.hpp"
#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

void binary(Codelet& c, TemplateArg arg) {
  const bool commutes = arg.as<Arithmetic>() != Arithmetic::sub && arg.as<Arithmetic>() != Arithmetic::div;
  const Reg left = commutes ? c.input(arg.type) : c.operand(arg.type);
  c.masm.arithmetic(arg.as<Arithmetic>(), arg.type, tos_register(arg.type), left, c.source(arg.type));
  c.result(arg.type);
}

void shift(Codelet& c, TemplateArg arg) {
  const Reg value = c.input(arg.type);
  c.masm.arithmetic(arg.as<Arithmetic>(), arg.type, tos, value, c.source(int_));
  c.result(arg.type);
}

void divide(Codelet& c, TemplateArg arg) {
  const Reg dividend = c.operand(arg.type);
  const Reg divisor = c.input(arg.type);
  c.masm.branch(Condition::equal, arg.type, divisor, 0, c.fault(Fault::divide_by_zero));
  c.masm.arithmetic(arg.as<Arithmetic>(), arg.type, tos, dividend, divisor);
  c.result(arg.type);
}

namespace {

template <typename T>
Slot remainder_of(Slot left, Slot right) {
  return to_slot<T>(vm::floating_remainder(from_slot<T>(left), from_slot<T>(right)));
}

}  // namespace

void floating_remainder(Codelet& c, TemplateArg arg) {
  c.take_all_temporaries();
  c.masm.move(arg.type, t0, c.operand(arg.type));
  c.masm.move(arg.type, t1, c.operand(arg.type));
  c.masm.call_c(reinterpret_cast<const void*>(arg.type == float_ ? remainder_of<float> : remainder_of<double>),
                {t0, t1});
  c.masm.move(arg.type, float_tos, tos);
  c.result(arg.type);
}

void unary(Codelet& c, TemplateArg arg) {
  c.masm.unary(arg.as<Unary>(), arg.type, tos_register(arg.type), c.operand(arg.type));
  c.result(arg.type);
}

void convert(Codelet& c, TemplateArg arg) {
  const auto from = arg.as<BasicType>();
  c.masm.convert(arg.type, tos_register(arg.type), from, c.input(from));
  c.result(arg.type);
}

void compare(Codelet& c, TemplateArg arg) {
  const Reg left = c.operand(arg.type);
  c.masm.compare(arg.type, tos, left, c.operand(arg.type), arg.detail);
  c.result(int_);
}

}  // namespace vm::generate
