// Templates that do the work of several bytecodes. The peephole pass finds them by name.
#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/template_forms.hpp"
#include "interp/template_table.hpp"

namespace vm::generate {

using enum BasicType;

namespace {

// The operands are two factors, and the term that their product is added to or taken from. The product is rounded
// first, as it is by the two bytecodes.
void combine_product(Codelet& c, TemplateArg arg) {
  const Reg product = tos_register(arg.type);
  const Reg factor = c.input(arg.type);
  c.masm.arithmetic(Arithmetic::mul, arg.type, product, factor, c.source(arg.type));
  if (arg.as<Arithmetic>() == Arithmetic::add) {
    c.masm.arithmetic(Arithmetic::add, arg.type, product, product, c.source(arg.type));
  } else {
    c.masm.arithmetic(Arithmetic::sub, arg.type, product, c.operand(arg.type), product);
  }
  c.result(arg.type);
}

}  // namespace

// clang-format off
void define_superinstructions(TemplateTable& table) {
  using namespace template_forms;  // NOLINT(google-build-using-namespace)
  using enum Template::Flag;
  using enum TosState;
  using Op = Arithmetic;
  //        name                flags in    out   generator        arg                 forms
  table.def("add_int_product",  none, itos, itos, combine_product, {int_, Op::add},    product_and_term);
  table.def("add_product",      none, dtos, dtos, combine_product, {double_, Op::add}, product_and_term);
  table.def("subtract_product", none, dtos, dtos, combine_product, {double_, Op::sub}, product_and_term);
}
// clang-format on

}  // namespace vm::generate
