// rbx stream, rbp frame, r15 thread, r12 heap base, rax and xmm0 top of stack.
// rcx, rdx and xmm3 are this file's own, which is how division and shifts change no other register.
// rsp does not move while bytecode runs, and is aligned for calls to C.
#include "arch/macro_assembler.hpp"

#include <asmjit/x86.h>

#include <array>
#include <bit>

#include "arch/register_names.hpp"
#include "arch/x86_64/java_arithmetic.hpp"
#include "arch/x86_64/operands.hpp"
#include "base/fatal.hpp"
#include "base/format.hpp"
#include "codegen/code_buffer.hpp"

namespace vm {
namespace {

namespace x86 = asmjit::x86;
namespace Inst = x86::Inst;

bool is_wide(BasicType type) { return size_of(type) == 8; }
bool is_float_register(Reg reg) { return reg >= Reg::float_tos; }

x86::Gp sized(uint32_t id, BasicType type) { return is_wide(type) ? x86::Gp(x86::gpq(id)) : x86::Gp(x86::gpd(id)); }
x86::Gp gp(Reg reg, BasicType type = BasicType::long_) { return sized(id_of(reg), type); }
x86::Xmm xmm(Reg reg) { return x86::xmm(id_of(reg)); }

asmjit::Operand operand(const Source& source, BasicType type) {
  if (const auto* address = std::get_if<Address>(&source)) return memory(*address, size_of(type));
  if (const auto* constant = std::get_if<int32_t>(&source)) return asmjit::Imm(*constant);
  if (is_floating(type)) return xmm(std::get<Reg>(source));
  return gp(std::get<Reg>(source), type);
}

bool is(const Source& source, Reg reg) { return std::holds_alternative<Reg>(source) && std::get<Reg>(source) == reg; }

constexpr std::array callee_saved = {x86::rbx, x86::rbp, x86::r12, x86::r13, x86::r14, x86::r15};

class X86MacroAssembler final : public MacroAssembler {
 public:
  explicit X86MacroAssembler(CodeBuffer& buffer) : MacroAssembler(buffer), as_(&buffer.holder()) {}

  asmjit::BaseAssembler& assembler() override { return as_; }

  void load(BasicType type, Reg to, Address from) override {
    const x86::Mem source = memory(from, size_of(type));
    if (is_floating(type)) {
      as_.emit(floating_move(type), xmm(to), source);
    } else {
      as_.emit(extending_move(type), gp(to, type), source);
    }
  }

  void store(BasicType type, Address to, Reg from) override {
    const x86::Mem target = memory(to, size_of(type));
    if (is_floating(type)) {
      as_.emit(floating_move(type), target, xmm(from));
    } else {
      as_.mov(target, part_of(gp(from), type));
    }
  }

  void store(BasicType type, Address to, int32_t constant) override { as_.mov(memory(to, size_of(type)), constant); }

  void move(BasicType type, Reg to, Reg from) override {
    if (to == from) return;
    const asmjit::InstId crossing = is_wide(type) ? Inst::kIdMovq : Inst::kIdMovd;
    if (is_float_register(to) && is_float_register(from)) {
      as_.movaps(xmm(to), xmm(from));
    } else if (is_float_register(to)) {
      as_.emit(crossing, xmm(to), gp(from, type));
    } else if (is_float_register(from)) {
      as_.emit(crossing, gp(to, type), xmm(from));
    } else {
      as_.mov(gp(to, type), gp(from, type));
    }
  }

  void move_constant(Reg to, uint64_t constant) override {
    as_.mov(gp(to, constant >> 32 == 0 ? BasicType::int_ : BasicType::long_), constant);
  }

  void load_address(Reg to, Address address) override { as_.lea(gp(to), memory(address, 0)); }

  void arithmetic(Arithmetic operation, BasicType type, Reg to, Reg left, Source right) override {
    using enum Arithmetic;
    if (!is_floating(type) && (operation == div || operation == rem)) return divide(operation, type, to, left, right);
    if (operation >= shl && operation <= ushr) return shift(operation, type, to, left, right);
    if (const auto* constant = std::get_if<int32_t>(&right); constant != nullptr && operation == add && to != left) {
      as_.lea(gp(to, type), memory({left, *constant}, 0));
      return;
    }
    const bool commutes = operation != sub && operation != div;
    if (is(right, to) && to != left && commutes) return arithmetic(operation, type, to, to, left);
    const Reg work = is(right, to) ? left : to;
    move(type, work, left);
    const asmjit::Operand source = operand(right, type);
    if (operation == min || operation == max) {
      as_.emit(Inst::kIdCmp, gp(work, type), source);
      as_.emit(operation == min ? Inst::kIdCmovg : Inst::kIdCmovl, gp(work, type), source);
    } else {
      as_.emit(instruction_for(operation, type), operand(work, type), source);
    }
    move(type, to, work);
  }

  void unary(Unary operation, BasicType type, Reg to, Reg from) override {
    move(type, to, from);
    if (!is_floating(type)) {
      guarantee(operation == Unary::negate, "an integer has no such unary operation");
      as_.neg(gp(to, type));
    } else if (operation == Unary::square_root) {
      as_.emit(is_wide(type) ? Inst::kIdSqrtsd : Inst::kIdSqrtss, xmm(to), xmm(to));
    } else {
      const x86::Gp bits = sized(x86::Gp::kIdCx, type);
      as_.emit(is_wide(type) ? Inst::kIdMovq : Inst::kIdMovd, bits, xmm(to));
      as_.emit(operation == Unary::negate ? Inst::kIdBtc : Inst::kIdBtr, bits, asmjit::Imm(size_of(type) * 8 - 1));
      as_.emit(is_wide(type) ? Inst::kIdMovq : Inst::kIdMovd, xmm(to), bits);
    }
  }

  void convert(BasicType to_type, Reg to, BasicType from_type, Reg from) override {
    if (is_floating(to_type) && is_floating(from_type)) {
      as_.emit(conversion_to_floating(to_type, from_type), xmm(to), xmm(from));
    } else if (is_floating(to_type)) {
      as_.xorps(xmm(to), xmm(to));  // Or the conversion would wait for the register's last value.
      as_.emit(conversion_to_floating(to_type, from_type), xmm(to), gp(from, from_type));
    } else if (is_floating(from_type)) {
      truncate_floating(as_, gp(to, to_type), from_type, xmm(from), x86::xmm3);
    } else if (is_wide(to_type)) {
      as_.movsxd(gp(to), gp(from, BasicType::int_));
    } else {
      as_.emit(extending_move(to_type), gp(to, to_type), part_of(gp(from), to_type));
    }
  }

  void compare(BasicType type, Reg to, Reg left, Reg right, int unordered) override {
    if (!is_floating(type)) {
      as_.cmp(gp(left, type), gp(right, type));
      as_.setg(x86::cl);
      as_.setl(x86::dl);
    } else {
      compare_floating_to_sign(as_, type, xmm(left), xmm(right), unordered, x86::dl);
    }
    as_.sub(x86::cl, x86::dl);
    as_.movsx(gp(to, BasicType::int_), x86::cl);
  }

  void jump(Label target) override { as_.jmp(native(target)); }
  void jump(Reg target) override { as_.jmp(gp(target)); }

  void branch(Condition condition, BasicType type, Source left, Source right, Label target) override {
    const asmjit::Operand first = operand(left, type);
    if (const auto* constant = std::get_if<int32_t>(&right); constant != nullptr && *constant == 0 && first.isReg()) {
      as_.emit(Inst::kIdTest, first, first);
    } else {
      as_.emit(Inst::kIdCmp, first, operand(right, type));
    }
    as_.j(code_of(condition), native(target));
  }

  void branch_floating(Condition condition, bool if_unordered, BasicType type, Reg left, Reg right,
                       Label target) override {
    branch_on_floating(as_, condition, if_unordered, type, xmm(left), xmm(right), native(target));
  }

  void branch_on_bits(Condition condition, Source value, Source mask, Label target) override {
    if (std::holds_alternative<Address>(mask)) std::swap(value, mask);
    as_.emit(Inst::kIdTest, operand(value, BasicType::int_), operand(mask, BasicType::int_));
    as_.j(code_of(condition), native(target));
  }

  void count_down(BasicType type, Address counter, Label expired) override {
    as_.sub(memory(counter, size_of(type)), 1);
    as_.jle(native(expired));
  }

  // A locked instruction orders as much as mfence does for ordinary memory, and is cheaper.
  void full_barrier() override { as_.lock().add(x86::dword_ptr(x86::rsp, -64), 0); }

  // Every load acquires and every store releases, so Address::is_ordered needs nothing either.
  void acquire(Address /*word*/) override {}

  void set_bit(Address word, uint32_t mask, Label was_set) override {
    as_.lock().bts(memory(word, 4), std::countr_zero(mask));
    as_.jc(native(was_set));
  }

  void clear_bit(Address word, uint32_t mask) override {
    as_.lock().and_(memory(word, 4), static_cast<int32_t>(~mask));
  }

  void dispatch(int32_t length) override {
    as_.mov(x86::ecx, x86::dword_ptr(x86::rbx, length));
    if (length != 0) as_.add(x86::rbx, length);
    as_.jmp(x86::rcx);
  }

  void call_c(Reg function, std::initializer_list<Reg> arguments) override {
    guarantee(function >= Reg::t2, "the function's register would be taken by an argument");
    pass_to_c(arguments);
    as_.call(gp(function));
  }

  void call_c(const void* function, std::initializer_list<Reg> arguments) override {
    pass_to_c(arguments);
    const auto address = reinterpret_cast<uintptr_t>(function);
    if (buffer_.has_constants_section()) {
      as_.call(x86::qword_ptr(buffer_.constant(address, as_)));
    } else {
      as_.mov(x86::rax, address);
      as_.call(x86::rax);
    }
  }

  void call(Label subroutine) override { as_.call(native(subroutine)); }

  void enter_subroutine(std::initializer_list<Reg> saved, Reg address_of_saved) override {
    as_.sub(x86::rsp, save_area(saved));
    int32_t offset = -8;
    for (const Reg reg : saved) {
      as_.emit(is_float_register(reg) ? Inst::kIdMovsd : Inst::kIdMov, x86::qword_ptr(x86::rsp, offset += 8),
               whole(reg));
    }
    if (address_of_saved != Reg::none) as_.mov(gp(address_of_saved), x86::rsp);
  }

  void leave_subroutine(std::initializer_list<Reg> saved) override {
    int32_t offset = -8;
    for (const Reg reg : saved) {
      as_.emit(is_float_register(reg) ? Inst::kIdMovsd : Inst::kIdMov, whole(reg),
               x86::qword_ptr(x86::rsp, offset += 8));
    }
    as_.add(x86::rsp, save_area(saved));
    as_.ret();
  }

  void abandon_subroutine(std::initializer_list<Reg> saved) override { as_.add(x86::rsp, save_area(saved) + 8); }

  void enter_from_c() override {
    for (const x86::Gp& reg : callee_saved) as_.push(reg);
    as_.sub(x86::rsp, 8);
    as_.mov(gp(Reg::thread), x86::rdi);  // The method is in rsi, which is t0.
    as_.mov(gp(Reg::frame), x86::rdx);
    as_.mov(gp(Reg::heap), x86::rcx);
  }

  void reserve_native_stack(Reg bytes) override {
    as_.sub(x86::rsp, gp(bytes));
    as_.mov(gp(bytes), x86::rsp);
  }

  void return_to_c() override {
    as_.add(x86::rsp, 8);
    for (auto reg = callee_saved.rbegin(); reg != callee_saved.rend(); ++reg) as_.pop(*reg);
    as_.ret();
  }

 private:
  // The second argument goes by way of rcx, in case the first or third is in rsi.
  void pass_to_c(std::initializer_list<Reg> arguments) {
    const Reg* argument = arguments.begin();
    if (arguments.size() > 2) as_.mov(x86::rdx, gp(argument[2]));
    if (arguments.size() > 1) as_.mov(x86::rcx, gp(argument[1]));
    if (arguments.size() > 0) as_.mov(x86::rdi, gp(argument[0]));
    if (arguments.size() > 1) as_.mov(x86::rsi, x86::rcx);
  }

  // With the return address, a multiple of 16.
  static int32_t save_area(std::initializer_list<Reg> saved) { return static_cast<int32_t>(saved.size() | 1) * 8; }

  static asmjit::Operand whole(Reg reg) {
    return operand(reg, is_float_register(reg) ? BasicType::double_ : BasicType::long_);
  }

  static asmjit::InstId instruction_for(Arithmetic operation, BasicType type) {
    static constexpr std::array<asmjit::InstId, 4> floats = {Inst::kIdAddss, Inst::kIdSubss, Inst::kIdMulss,
                                                             Inst::kIdDivss};
    static constexpr std::array<asmjit::InstId, 4> doubles = {Inst::kIdAddsd, Inst::kIdSubsd, Inst::kIdMulsd,
                                                              Inst::kIdDivsd};
    static constexpr std::array<asmjit::InstId, 11> integers = {
        Inst::kIdAdd, Inst::kIdSub, Inst::kIdImul, Inst::kIdIdiv, Inst::kIdIdiv, Inst::kIdAnd,
        Inst::kIdOr,  Inst::kIdXor, Inst::kIdShl,  Inst::kIdSar,  Inst::kIdShr};
    const auto index = static_cast<size_t>(operation);
    if (!is_floating(type)) return integers.at(index);
    return is_wide(type) ? doubles.at(index) : floats.at(index);
  }

  // The processor masks the count as Java does.
  void shift(Arithmetic operation, BasicType type, Reg to, Reg value, const Source& count) {
    const bool is_constant = std::holds_alternative<int32_t>(count);
    if (!is_constant) as_.emit(Inst::kIdMov, x86::ecx, operand(count, BasicType::int_));
    move(type, to, value);
    as_.emit(instruction_for(operation, type), gp(to, type),
             is_constant ? operand(count, type) : asmjit::Operand(x86::cl));
  }

  void divide(Arithmetic operation, BasicType type, Reg to, Reg dividend, const Source& divisor) {
    guarantee(to == Reg::tos, "a quotient goes to the top-of-stack register");
    as_.emit(Inst::kIdMov, sized(x86::Gp::kIdCx, type), operand(divisor, type));
    move(type, to, dividend);
    divide_by_cx(as_, type, true);
    if (operation == Arithmetic::rem) as_.mov(gp(to, type), sized(x86::Gp::kIdDx, type));
  }

  x86::Assembler as_;
};

}  // namespace

std::string machine_name_of(Reg reg) {
  constexpr std::array first_eight = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"};
  const uint32_t id = id_of(reg);
  return id < first_eight.size() ? first_eight[id] : format("r{}", id);
}

std::unique_ptr<MacroAssembler> make_macro_assembler(CodeBuffer& buffer) {
  return std::make_unique<X86MacroAssembler>(buffer);
}

}  // namespace vm
