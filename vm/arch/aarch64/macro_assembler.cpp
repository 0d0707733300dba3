// x19 stream, x20 frame, x21 thread, x22 heap base, x0 and v0 top of stack, x8 to x15 temporaries.
// This file's own are x16 and x17 for addresses, and x3, x4 and v3 for values.
// sp does not move while bytecode runs, and x30 is free. Only instructions of Armv8.0 are used.
// A conditional branch reaches a megabyte, which is more than all the codelets take.
#include "arch/macro_assembler.hpp"

#include <asmjit/arm/a64assembler.h>
#include <asmjit/arm/a64utils.h>

#include <array>
#include <bit>

#include "arch/register_names.hpp"
#include "base/fatal.hpp"
#include "base/format.hpp"
#include "base/memory/memory.hpp"
#include "codegen/code_buffer.hpp"

namespace vm {
namespace {

namespace a64 = asmjit::a64;
using a64::Inst;
using asmjit::arm::CondCode;

constexpr uint32_t own_value = 3;
constexpr uint32_t own_second = 4;
constexpr a64::Gp own_address = a64::x16;
constexpr a64::Gp own_offset = a64::x17;

bool has_64_bits(BasicType type) { return size_of(type) == 8; }
bool is_vector(Reg reg) { return reg >= Reg::float_tos; }

uint32_t number_of(Reg reg) {
  static constexpr std::array<uint8_t, 26> numbers = {0,  19,        20, 21, 22, 0,         8,          9, 10,
                                                      11, 12,        13, 14, 15, own_value, own_second, 0, 1,
                                                      2,  own_value, 16, 17, 18, 19,        20,         21};
  return numbers[static_cast<size_t>(reg)];
}

a64::Gp gp(uint32_t number, BasicType type) { return has_64_bits(type) ? a64::Gp(a64::x(number)) : a64::w(number); }
a64::Gp gp(Reg reg, BasicType type = BasicType::long_) { return gp(number_of(reg), type); }
a64::Vec vec(uint32_t number, BasicType type) { return has_64_bits(type) ? a64::Vec(a64::d(number)) : a64::s(number); }
a64::Vec vec(Reg reg, BasicType type) { return vec(number_of(reg), type); }

// As many bits as the type has.
uint64_t bits_of(int32_t constant, BasicType type) {
  return has_64_bits(type) ? static_cast<uint64_t>(constant) : static_cast<uint32_t>(constant);
}

bool is_add_immediate(int64_t constant) { return constant >= 0 && constant < 4096; }

bool is_logical_immediate(int32_t constant, BasicType type) {
  return a64::Utils::isLogicalImm(bits_of(constant, type), size_of(type) * 8);
}

CondCode code_of(Condition condition) {
  using enum CondCode;
  static constexpr std::array codes = {kEQ, kNE, kLT, kGE, kGT, kLE, kLO, kHS};
  return codes[static_cast<size_t>(condition)];
}

asmjit::Label native(Label label) { return asmjit::Label(label.id); }

// The instructions for 1, 2, and 4 or 8 bytes.
asmjit::InstId by_size(BasicType type, const std::array<asmjit::InstId, 3>& choices) {
  return choices[std::min(std::countr_zero(size_of(type)), 2)];
}

class AArch64MacroAssembler final : public MacroAssembler {
 public:
  explicit AArch64MacroAssembler(CodeBuffer& buffer) : MacroAssembler(buffer), as_(&buffer.holder()) {}

  asmjit::BaseAssembler& assembler() override { return as_; }

  void load(BasicType type, Reg to, Address from) override { load_numbered(type, number_of(to), from); }

  void store(BasicType type, Address to, Reg from) override {
    if (!is_floating(type)) return store_bits(type, to, gp(from, type));
    if (to.is_ordered) {
      as_.fmov(gp(own_value, type), vec(from, type));
      store_bits(type, to, gp(own_value, type));
    } else {
      as_.str(vec(from, type), memory(to, type));
    }
  }

  void store(BasicType type, Address to, int32_t constant) override {
    store_bits(type, to, constant == 0 ? gp(a64::Gp::kIdZr, type) : in_register(constant, type));
  }

  void move(BasicType type, Reg to, Reg from) override {
    if (to == from) return;
    const bool has_vector = is_vector(to) || is_vector(from);
    as_.emit(has_vector ? Inst::kIdFmov_v : Inst::kIdMov, either(to, type), either(from, type));
  }

  void move_constant(Reg to, uint64_t constant) override { as_.mov(gp(to), constant); }

  void load_address(Reg to, Address address) override {
    const a64::Gp base = with_index(address, address.offset == 0 ? gp(to) : own_address);
    add_constant(gp(to), base, address.offset);
  }

  // The processor's division wraps, and its shifts mask the count, as Java's do.
  void arithmetic(Arithmetic operation, BasicType type, Reg to, Reg left, Source right) override {
    using enum Arithmetic;
    if (is_floating(type)) return floating_arithmetic(operation, type, to, left, right);
    const a64::Gp result = gp(to, type);
    const a64::Gp first = gp(left, type);
    const auto* constant = std::get_if<int32_t>(&right);
    if (constant != nullptr && with_immediate(operation, type, result, first, *constant)) return;
    const bool is_shift = operation >= shl && operation <= ushr;
    const a64::Gp second = gp(in_register(right, is_shift ? BasicType::int_ : type).id(), type);
    if (operation == min || operation == max) {
      as_.cmp(first, second);
      as_.csel(result, first, second, operation == min ? CondCode::kLT : CondCode::kGT);
    } else if (operation == rem) {
      as_.sdiv(gp(own_second, type), first, second);
      as_.msub(result, gp(own_second, type), second, first);
    } else {
      as_.emit(instruction_for(operation), result, first, second);
    }
  }

  void unary(Unary operation, BasicType type, Reg to, Reg from) override {
    static constexpr std::array floating = {Inst::kIdFneg_v, Inst::kIdFabs_v, Inst::kIdFsqrt_v};
    guarantee(is_floating(type) || operation == Unary::negate, "an integer has no such unary operation");
    as_.emit(is_floating(type) ? floating.at(static_cast<size_t>(operation)) : Inst::kIdNeg, either(to, type),
             either(from, type));
  }

  // fcvtzs gives 0 for NaN and the nearer limit for what is too large, which is Java's rule.
  void convert(BasicType to_type, Reg to, BasicType from_type, Reg from) override {
    if (is_floating(from_type)) {
      as_.emit(is_floating(to_type) ? Inst::kIdFcvt_v : Inst::kIdFcvtzs_v, either(to, to_type), vec(from, from_type));
    } else if (is_floating(to_type)) {
      as_.scvtf(vec(to, to_type), gp(from, from_type));
    } else {
      extend(to_type, number_of(to), number_of(from));
    }
  }

  // After a NaN, "less than" holds and "minus" does not.
  void compare(BasicType type, Reg to, Reg left, Reg right, int unordered) override {
    const a64::Gp result = gp(to, BasicType::int_);
    as_.emit(is_floating(type) ? Inst::kIdFcmp_v : Inst::kIdCmp, either(left, type), either(right, type));
    as_.cset(result, CondCode::kNE);
    as_.cneg(result, result, is_floating(type) && unordered > 0 ? CondCode::kMI : CondCode::kLT);
  }

  void jump(Label target) override { as_.b(native(target)); }
  void jump(Reg target) override { as_.br(gp(target)); }

  void branch(Condition condition, BasicType type, Source left, Source right, Label target) override {
    const a64::Gp first = in_register(left, type, own_second);
    const auto* constant = std::get_if<int32_t>(&right);
    if (constant != nullptr && *constant == 0 && (condition == Condition::equal || condition == Condition::not_equal)) {
      as_.emit(condition == Condition::equal ? Inst::kIdCbz : Inst::kIdCbnz, first, native(target));
      return;
    }
    if (constant != nullptr && is_add_immediate(*constant)) {
      as_.cmp(first, *constant);
    } else {
      as_.cmp(first, in_register(right, type));
    }
    as_.b(code_of(condition), native(target));
  }

  // A NaN sets the carry and overflow flags, and clears the other two.
  void branch_floating(Condition condition, bool if_unordered, BasicType type, Reg left, Reg right,
                       Label target) override {
    using enum CondCode;
    static constexpr std::array without_nan = {kEQ, kMI, kMI, kGE, kGT, kLS};
    static constexpr std::array with_nan = {kEQ, kNE, kLT, kPL, kHI, kLE};
    as_.fcmp(vec(left, type), vec(right, type));
    as_.b((if_unordered ? with_nan : without_nan).at(static_cast<size_t>(condition)), native(target));
    // These two have no one code.
    if (condition == Condition::equal && if_unordered) as_.b(kVS, native(target));
    if (condition == Condition::not_equal && !if_unordered) as_.b(kGT, native(target));
  }

  void branch_on_bits(Condition condition, Source value, Source mask, Label target) override {
    constexpr BasicType type = BasicType::int_;
    const a64::Gp first = in_register(value, type, own_second);
    if (const auto* constant = std::get_if<int32_t>(&mask); constant && is_logical_immediate(*constant, type)) {
      as_.tst(first, bits_of(*constant, type));
    } else {
      as_.tst(first, in_register(mask, type));
    }
    as_.b(code_of(condition), native(target));
  }

  void count_down(BasicType type, Address counter, Label expired) override {
    const a64::Gp count = in_register(counter, type);
    as_.subs(count, count, 1);
    store_bits(type, counter, count);
    as_.b(CondCode::kLE, native(expired));
  }

  void full_barrier() override { as_.dmb(a64::Predicate::DB::kISH); }

  // A second load of one word never sees an older value than the first did.
  void acquire(Address word) override { load_numbered(BasicType::int_, own_value, ordered(word)); }

  void set_bit(Address word, uint32_t mask, Label was_set) override {
    change_atomically(word, [&](const a64::Gp& value) {
      as_.tst(value, mask);
      as_.b(CondCode::kNE, native(was_set));
      as_.orr(value, value, mask);
    });
  }

  void clear_bit(Address word, uint32_t mask) override {
    change_atomically(word, [&](const a64::Gp& value) { as_.and_(value, value, ~mask); });
  }

  void dispatch(int32_t length) override {
    as_.ldr(own_address.w(), length == 0 ? a64::ptr(gp(Reg::ip)) : a64::ptr_pre(gp(Reg::ip), length));
    as_.br(own_address);
  }

  void call_c(Reg function, std::initializer_list<Reg> arguments) override {
    guarantee(function != Reg::tos, "the function's register would be taken by an argument");
    pass_to_c(arguments);
    as_.blr(gp(function));
  }

  void call_c(const void* function, std::initializer_list<Reg> arguments) override {
    pass_to_c(arguments);
    const auto address = reinterpret_cast<uintptr_t>(function);
    if (buffer_.has_constants_section()) {
      as_.ldr(own_address, a64::ptr(buffer_.constant(address, as_)));
    } else {
      as_.mov(own_address, address);
    }
    as_.blr(own_address);
  }

  void call(Label subroutine) override { as_.bl(native(subroutine)); }

  void enter_subroutine(std::initializer_list<Reg> saved, Reg address_of_saved) override {
    as_.sub(a64::sp, a64::sp, save_area(saved));
    transfer_saved(saved, Inst::kIdStr, Inst::kIdStr_v);
    if (address_of_saved != Reg::none) as_.mov(gp(address_of_saved), a64::sp);
  }

  void leave_subroutine(std::initializer_list<Reg> saved) override {
    transfer_saved(saved, Inst::kIdLdr, Inst::kIdLdr_v);
    abandon_subroutine(saved);
    as_.ret(a64::x30);
  }

  void abandon_subroutine(std::initializer_list<Reg> saved) override { as_.add(a64::sp, a64::sp, save_area(saved)); }

  void enter_from_c() override {
    as_.stp(a64::x29, a64::x30, a64::ptr_pre(a64::sp, -entry_frame_size));
    as_.mov(a64::x29, a64::sp);
    as_.stp(gp(Reg::ip), gp(Reg::frame), a64::ptr(a64::sp, 16));
    as_.stp(gp(Reg::thread), gp(Reg::heap), a64::ptr(a64::sp, 32));
    uint32_t argument = 0;
    for (const Reg reg : {Reg::thread, Reg::t0, Reg::frame, Reg::heap}) as_.mov(gp(reg), a64::x(argument++));
  }

  void reserve_native_stack(Reg bytes) override {
    as_.mov(own_address, a64::sp);
    as_.sub(gp(bytes), own_address, gp(bytes));
    as_.mov(a64::sp, gp(bytes));
  }

  void return_to_c() override {
    as_.ldp(gp(Reg::ip), gp(Reg::frame), a64::ptr(a64::sp, 16));
    as_.ldp(gp(Reg::thread), gp(Reg::heap), a64::ptr(a64::sp, 32));
    as_.ldp(a64::x29, a64::x30, a64::ptr_post(a64::sp, entry_frame_size));
    as_.ret(a64::x30);
  }

 private:
  static constexpr int32_t entry_frame_size = 48;

  static asmjit::Operand either(Reg reg, BasicType type) {
    return is_vector(reg) ? asmjit::Operand(vec(reg, type)) : gp(reg, type);
  }

  static asmjit::InstId instruction_for(Arithmetic operation) {
    static constexpr std::array instructions = {Inst::kIdAdd,  Inst::kIdSub, Inst::kIdMul, Inst::kIdSdiv,
                                                Inst::kIdNone, Inst::kIdAnd, Inst::kIdOrr, Inst::kIdEor,
                                                Inst::kIdLsl,  Inst::kIdAsr, Inst::kIdLsr};
    return instructions.at(static_cast<size_t>(operation));
  }

  // With the link register, a multiple of 16.
  static size_t save_area(std::initializer_list<Reg> saved) { return align_up((saved.size() + 1) * 8, 16); }

  void transfer_saved(std::initializer_list<Reg> saved, asmjit::InstId for_integer, asmjit::InstId for_vector) {
    int32_t offset = 0;
    for (const Reg reg : saved) {
      as_.emit(is_vector(reg) ? for_vector : for_integer, either(reg, BasicType::long_), a64::ptr(a64::sp, offset));
      offset += 8;
    }
    as_.emit(for_integer, a64::x30, a64::ptr(a64::sp, offset));
  }

  // The first goes last, since x0 is tos.
  void pass_to_c(std::initializer_list<Reg> arguments) {
    for (uint32_t i = arguments.size(); i-- != 0;) as_.mov(a64::x(i), gp(arguments.begin()[i]));
  }

  void add_constant(const a64::Gp& to, const a64::Gp& from, int64_t constant) {
    if (constant == 0 && to == from) return;
    if (is_add_immediate(std::abs(constant))) {
      as_.emit(constant < 0 ? Inst::kIdSub : Inst::kIdAdd, to, from, asmjit::Imm(std::abs(constant)));
    } else {
      as_.mov(own_offset, constant);
      as_.add(to, from, to.isGpX() ? a64::Gp(own_offset) : own_offset.w());
    }
  }

  // The register that holds all of the address but its offset: its base, or else `sum`.
  a64::Gp with_index(Address address, const a64::Gp& sum) {
    if (address.index == Reg::none) return gp(address.base);
    const a64::Gp base = address.base == Reg::none ? gp(a64::Gp::kIdZr, BasicType::long_) : gp(address.base);
    as_.add(sum, base, gp(address.index), a64::lsl(address.shift));
    return sum;
  }

  // For the instructions that take a bare register as their address.
  a64::Mem exact_memory(Address address) {
    const a64::Gp base = with_index(address, own_address);
    if (address.offset == 0) return a64::ptr(base);
    add_constant(own_address, base, address.offset);
    return a64::ptr(own_address);
  }

  // An instruction has room for a small offset, or for an index that is scaled by the access's size or not at all.
  a64::Mem memory(Address address, BasicType type) {
    if (address.is_ordered) return exact_memory(address);
    const auto size = static_cast<int32_t>(size_of(type));
    const int32_t offset = address.offset;
    if (address.index != Reg::none && offset == 0 && (address.shift == 0 || 1 << address.shift == size)) {
      return a64::ptr(gp(address.base), gp(address.index), a64::lsl(address.shift));
    }
    const a64::Gp base = with_index(address, own_address);
    const bool fits_unscaled = offset >= -256 && offset < 256;
    if (fits_unscaled || (offset % size == 0 && is_add_immediate(offset / size))) return a64::ptr(base, offset);
    as_.mov(own_offset, int64_t{offset});
    return a64::ptr(base, own_offset);
  }

  // ldar fills an integer register with zeroes, whatever the type.
  void load_numbered(BasicType type, uint32_t to, Address from) {
    const a64::Mem source = memory(from, type);
    const bool is_signed = type == BasicType::byte || type == BasicType::short_;
    if (from.is_ordered) {
      const a64::Gp bits = gp(is_floating(type) ? own_value : to, type);
      as_.emit(by_size(type, {Inst::kIdLdarb, Inst::kIdLdarh, Inst::kIdLdar}), bits, source);
      if (is_floating(type)) as_.fmov(vec(to, type), bits);
      if (is_signed) extend(type, to, to);
    } else if (is_floating(type)) {
      as_.ldr(vec(to, type), source);
    } else if (is_signed) {
      as_.emit(type == BasicType::byte ? Inst::kIdLdrsb : Inst::kIdLdrsh, a64::w(to), source);
    } else {
      as_.emit(by_size(type, {Inst::kIdLdrb, Inst::kIdLdrh, Inst::kIdLdr}), gp(to, type), source);
    }
  }

  void store_bits(BasicType type, Address to, const a64::Gp& from) {
    as_.emit(to.is_ordered ? by_size(type, {Inst::kIdStlrb, Inst::kIdStlrh, Inst::kIdStlr})
                           : by_size(type, {Inst::kIdStrb, Inst::kIdStrh, Inst::kIdStr}),
             from, memory(to, type));
  }

  // A long comes from an int, and anything else is cut from what is wider.
  void extend(BasicType type, uint32_t to, uint32_t from) {
    const auto instruction = [type] {
      switch (type) {
        case BasicType::long_: return Inst::kIdSxtw;
        case BasicType::short_: return Inst::kIdSxth;
        case BasicType::char_: return Inst::kIdUxth;
        case BasicType::byte: return Inst::kIdSxtb;
        case BasicType::boolean: return Inst::kIdUxtb;
        default: return Inst::kIdMov;
      }
    };
    as_.emit(instruction(), gp(to, type), a64::w(from));
  }

  a64::Gp in_register(const Source& source, BasicType type, uint32_t own = own_value) {
    if (const auto* reg = std::get_if<Reg>(&source)) return gp(*reg, type);
    if (const auto* address = std::get_if<Address>(&source)) {
      load_numbered(type, own, *address);
    } else {
      as_.mov(gp(own, type), bits_of(std::get<int32_t>(source), type));
    }
    return gp(own, type);
  }

  // `change` is given the register that holds the word.
  template <typename Change>
  void change_atomically(Address word, Change change) {
    const a64::Mem place = exact_memory(word);
    const a64::Gp value = a64::w(own_value);
    const a64::Gp has_failed = a64::w(own_second);
    const asmjit::Label again = as_.newLabel();
    as_.bind(again);
    as_.ldaxr(value, place);
    change(value);
    as_.stlxr(has_failed, value, place);
    as_.cbnz(has_failed, again);
  }

  // False if the constant has to go through a register.
  bool with_immediate(Arithmetic operation, BasicType type, const a64::Gp& to, const a64::Gp& left, int32_t constant) {
    using enum Arithmetic;
    if (operation == add || operation == sub) {
      add_constant(to, left, operation == add ? constant : -int64_t{constant});
    } else if (operation >= shl && operation <= ushr) {
      as_.emit(instruction_for(operation), to, left, asmjit::Imm(constant & (size_of(type) * 8 - 1)));
    } else if (operation >= and_ && operation <= xor_ && is_logical_immediate(constant, type)) {
      as_.emit(instruction_for(operation), to, left, asmjit::Imm(bits_of(constant, type)));
    } else {
      return false;
    }
    return true;
  }

  void floating_arithmetic(Arithmetic operation, BasicType type, Reg to, Reg left, const Source& right) {
    static constexpr std::array instructions = {Inst::kIdFadd_v, Inst::kIdFsub_v, Inst::kIdFmul_v, Inst::kIdFdiv_v};
    const auto* address = std::get_if<Address>(&right);
    if (address != nullptr) load_numbered(type, own_value, *address);
    as_.emit(instructions.at(static_cast<size_t>(operation)), vec(to, type), vec(left, type),
             vec(address != nullptr ? own_value : number_of(std::get<Reg>(right)), type));
  }

  a64::Assembler as_;
};

}  // namespace

std::string machine_name_of(Reg reg) { return format("x{}", number_of(reg)); }

std::unique_ptr<MacroAssembler> make_macro_assembler(CodeBuffer& buffer) {
  return std::make_unique<AArch64MacroAssembler>(buffer);
}

}  // namespace vm
