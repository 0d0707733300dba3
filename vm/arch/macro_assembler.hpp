#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <memory>
#include <utility>
#include <variant>

#include "bytecode/basic_type.hpp"
#include "bytecode/operators.hpp"
#include "codegen/asmjit_forward.hpp"
#include "codegen/code_section.hpp"

namespace vm {

class CodeBuffer;

// The interpreter's registers. A 32-bit value in one is zero-extended.
enum class Reg : uint8_t {
  none,
  ip,      // The current instruction in the stream.
  frame,   // The first local.
  thread,  // The ThreadContext.
  heap,    // The heap base.
  tos,     // The cached value, if it is an integer or a reference.
  t0,      // Temporaries. On entry to a method, t0 is the Method.
  t1,
  t2,
  t3,
  t4,
  t5,
  t6,
  t7,
  // Generators leave these two to the MacroAssembler. Compiled code and loops with pins use them, so on x86 they are
  // changed only by division, a variable shift, a floating unary(), compare(), dispatch() and call_c().
  own0,
  own1,
  float_tos,
  f0,
  f1,
  own_float,
  p0,  // Floating registers that only a C function changes.
  p1,
  p2,
  p3,
  p4,
  p5,
};

constexpr Reg tos_register(BasicType type) { return is_floating(type) ? Reg::float_tos : Reg::tos; }

// base + offset + (index << shift). Only load_address() takes one that has an index and no base.
struct Address {
  Reg base;
  int32_t offset = 0;
  Reg index = Reg::none;
  uint8_t shift = 0;
  bool is_ordered = false;
};

// A load from it acquires: no later access is done before it. A store to it releases: every earlier access is done
// before it. The address is aligned.
constexpr Address ordered(Address address, bool is_wanted = true) {
  address.is_ordered |= is_wanted;
  return address;
}

using Source = std::variant<Reg, Address, int32_t>;

struct Label {
  uint32_t id;
};

enum class Unary : uint8_t { negate, absolute, square_root };

// What template generators and the object protocol are written in. Each architecture implements it. Operations have
// Java's meaning, take their width from `type`, and change no register but their destination.
class MacroAssembler {
 public:
  virtual ~MacroAssembler() = default;

  // The machine's own, for a back end that mixes its instructions with these.
  virtual asmjit::BaseAssembler& assembler() = 0;

  Label new_label();
  void bind(Label label);
  void align_entry();
  // Goes on at the end of that section of the buffer.
  void switch_to(SectionKind section);
  // Data, in the current section.
  void emit_word(uint32_t word);

  // The label of code that seldom runs. `body` is kept until emit_out_of_line(), and must end with a jump.
  Label out_of_line(std::function<void()> body);
  bool has_out_of_line() const { return !out_of_line_.empty(); }
  // Emits those bodies here, and any that they add.
  void emit_out_of_line();

  // A narrow integer is extended to 32 bits by a load, and by convert().
  virtual void load(BasicType type, Reg to, Address from) = 0;
  virtual void store(BasicType type, Address to, Reg from) = 0;
  virtual void store(BasicType type, Address to, int32_t constant) = 0;
  // Copies the bits, between integer and floating registers too.
  virtual void move(BasicType type, Reg to, Reg from) = 0;
  virtual void move_constant(Reg to, uint64_t constant) = 0;
  virtual void load_address(Reg to, Address address) = 0;

  // An integer divisor is a register, and not zero. `left` may be changed if `right` is `to`.
  virtual void arithmetic(Arithmetic operation, BasicType type, Reg to, Reg left, Source right) = 0;
  virtual void unary(Unary operation, BasicType type, Reg to, Reg from) = 0;
  virtual void convert(BasicType to_type, Reg to, BasicType from_type, Reg from) = 0;
  // -1, 0 or 1; `unordered` if either is NaN.
  virtual void compare(BasicType type, Reg to, Reg left, Reg right, int unordered) = 0;

  virtual void jump(Label target) = 0;
  virtual void jump(Reg target) = 0;
  // `left` is no constant, and at most one of the two is in memory. That goes for branch_on_bits() too.
  virtual void branch(Condition condition, BasicType type, Source left, Source right, Label target) = 0;
  virtual void branch_floating(Condition condition, bool if_unordered, BasicType type, Reg left, Reg right,
                               Label target) = 0;
  // Compares `value & mask` with zero.
  virtual void branch_on_bits(Condition condition, Source value, Source mask, Label target) = 0;
  // Subtracts one in memory, and branches unless the result is positive.
  virtual void count_down(BasicType type, Address counter, Label expired) = 0;

  // Orders earlier stores before later loads.
  virtual void full_barrier() = 0;
  // Has the effect that ordered() would have had on the last load from the 32-bit word.
  virtual void acquire(Address word) = 0;
  // Both change one bit of a 32-bit word atomically, and have then acquired and released. The first branches if the
  // bit was set already.
  virtual void set_bit(Address word, uint32_t mask, Label was_set) = 0;
  virtual void clear_bit(Address word, uint32_t mask) = 0;

  // Adds `length` to ip, and jumps to the codelet that the stream names there.
  virtual void dispatch(int32_t length) = 0;

  // A C function of up to three integer arguments, whose result comes in tos. Changes every temporary.
  // The function's address goes in the constants section, if the buffer has one.
  virtual void call_c(const void* function, std::initializer_list<Reg> arguments) = 0;
  virtual void call_c(Reg function, std::initializer_list<Reg> arguments) = 0;
  // A generated subroutine, between enter_subroutine() and leave_subroutine().
  virtual void call(Label subroutine) = 0;
  // Saves registers on the native stack, so that C can be called. Gives the address of the first one saved.
  virtual void enter_subroutine(std::initializer_list<Reg> saved, Reg address_of_saved) = 0;
  virtual void leave_subroutine(std::initializer_list<Reg> saved) = 0;
  // Leaves it without returning.
  virtual void abandon_subroutine(std::initializer_list<Reg> saved) = 0;

  // The start of a C function (thread, method, frame, heap base), which puts those in their registers,
  // and its end, which returns tos.
  virtual void enter_from_c() = 0;
  virtual void return_to_c() = 0;
  // Lowers the stack pointer by that many bytes, a multiple of 16, and leaves it in the register too.
  virtual void reserve_native_stack(Reg bytes) = 0;

 protected:
  explicit MacroAssembler(CodeBuffer& buffer) : buffer_(buffer) {}

  CodeBuffer& buffer_;

 private:
  std::deque<std::pair<Label, std::function<void()>>> out_of_line_;
};

// The architecture defines it.
std::unique_ptr<MacroAssembler> make_macro_assembler(CodeBuffer& buffer);

}  // namespace vm
