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

namespace {

// The local's Access is that of a first operand. With `keeps_old`, tos is left with the value that it had.
void add_to_local(Codelet& c, bool keeps_old) {
  const Access access = c.tuning.operands[0];
  const Address local{frame, 0, c.load_word(&layout::Increment::local)};
  const Reg sum = access.pin != 0 ? Codelet::pin_register(access.pin) : t6;
  if (access.pin == 0) c.masm.load(int_, sum, local);
  if (keeps_old) c.masm.move(int_, tos, sum);
  c.masm.arithmetic(Arithmetic::add, int_, sum, sum,
                    access.implied != 0 ? Source(int32_t{access.implied}) : c.word(&layout::Increment::amount));
  c.masm.store(long_, local, sum);
}

}  // namespace

void increment(Codelet& c, TemplateArg /*arg*/) { add_to_local(c, false); }

// `i++` as a value.
void load_then_increment(Codelet& c, TemplateArg /*arg*/) {
  add_to_local(c, true);
  c.result(int_);
}

// It leaves the top-of-stack registers alone.
void load_pins(Codelet& c, TemplateArg /*arg*/) {
  const auto load = [&](uint8_t index, BasicType type) {
    Address offset = c.word(&layout::Pins::offsets);
    offset.offset += static_cast<int32_t>(index * sizeof(uint16_t));
    c.masm.load(char_, t6, offset);
    c.masm.load(type, Codelet::pin_register(index + 1), {frame, 0, t6});
  };
  for (uint8_t index = 0; index < integer_pins; index++) {
    if ((c.tuning.detail & loads_integer_pin(index)) != 0)
      load(index, (c.tuning.detail & loads_wide_pin(index)) != 0 ? long_ : int_);
  }
  uint8_t loaded = integer_pins;
  while (loaded < integer_pins + c.tuning.detail / loads_a_floating_pin) load(loaded++, double_);
  for (uint8_t i = 0; i < pinned_targets; i++) {
    const Address target = c.next_word();
    if (++loaded <= c.tuning.target_pin) c.masm.load(float_, Codelet::pin_register(loaded), target);
  }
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
