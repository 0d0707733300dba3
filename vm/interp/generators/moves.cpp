#include "bytecode/bytecodes.hpp"
#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

void do_nothing(Codelet& /*c*/, TemplateArg /*arg*/) {}

void move(Codelet& c, TemplateArg arg) {
  c.operand(arg.type);
  c.result(arg.type);
}

void increment(Codelet& c, TemplateArg /*arg*/) {
  const Address local{frame, 0, c.load_word(&layout::Increment::local)};
  c.masm.load(int_, tos, local);
  c.masm.arithmetic(Arithmetic::add, int_, tos, tos, c.word(&layout::Increment::amount));
  c.masm.store(long_, local, tos);
}

// `i++` as a value.
void load_then_increment(Codelet& c, TemplateArg /*arg*/) {
  const Address local{frame, 0, c.load_word(&layout::Increment::local)};
  const Reg sum = c.temporary();
  c.masm.load(int_, tos, local);
  c.masm.arithmetic(Arithmetic::add, int_, sum, tos, c.word(&layout::Increment::amount));
  c.masm.store(long_, local, sum);
  c.result(int_);
}

// The bytecode's stack effect, such as "ab>bab", says which slot goes where.
void shuffle(Codelet& c, TemplateArg arg) {
  const BytecodeInfo& row = info(arg.as<Bytecode>());
  if (row.pushed_slots == 0) return;
  const Reg lowest = c.load_word(&layout::Shuffle::lowest);
  const auto slot = [&](size_t index) { return Address{frame, static_cast<int32_t>(index * sizeof(Slot)), lowest}; };
  std::array<Reg, 4> values{};
  for (size_t i = 0; i < row.popped_slots; i++) c.masm.load(long_, values.at(i) = c.temporary(), slot(i));
  for (size_t i = 0; i < row.pushed_slots; i++) {
    const size_t from = row.shuffle_source(i);
    if (from != i) c.masm.store(long_, slot(i), values.at(from));
  }
}

void load_root(Codelet& c, TemplateArg /*arg*/) {
  c.masm.load(reference, tos, {c.load_word(&layout::RootConstant::cell)});
  c.result(reference);
}

// A number of any type, so it goes to both top-of-stack registers.
void load_bits(Codelet& c, TemplateArg /*arg*/) {
  c.masm.load(long_, tos, c.word(&layout::NumberConstant::low_half));
  c.masm.move(double_, float_tos, tos);
  c.result(long_);
}

}  // namespace vm::generate
