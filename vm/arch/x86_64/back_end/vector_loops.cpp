// Instruction selection for a vector_loop, with AVX2. rax counts the rounds, up or down from 0, rcx holds where they
// end, and each stream has its address in one of the value registers.
#include "arch/x86_64/back_end/vector_loops.hpp"

#include <bit>
#include <limits>

namespace vm::opto {
namespace {

using namespace asmjit::x86::regs;  // NOLINT(google-build-using-namespace)
using namespace asmjit::x86::Inst;  // NOLINT(google-build-using-namespace)

class VectorEmitter {
 public:
  VectorEmitter(x86::Assembler& as, CodeBuffer& buffer, const VectorLoopNode& loop)
      : as_(as), buffer_(buffer), loop_(loop) {}

  void run() {
    constexpr uint32_t copies = 4;
    constexpr size_t most_copied_steps = 16;
    prepare();
    const asmjit::Label done = as_.newLabel();
    as_.xor_(eax, eax);
    if (loop_.steps.size() <= most_copied_steps) {
      const asmjit::Label few = as_.newLabel();
      as_.mov(ecx, java_slot(VectorLoopNode::rounds_operand, 4));
      as_.and_(ecx, -static_cast<int32_t>(copies * loop_.lanes));
      as_.jz(few);
      if (loop_.descends) as_.neg(rcx);
      emit_rounds(copies);
      as_.bind(few);
    }
    as_.mov(ecx, java_slot(VectorLoopNode::rounds_operand, 4));
    if (loop_.descends) as_.neg(rcx);
    as_.cmp(eax, ecx);
    as_.je(done);
    emit_rounds(1);
    as_.bind(done);
    if (loop_.reduction) fold_total(*loop_.reduction);
    // The rest of the code uses SSE, which is slow while the upper halves hold anything.
    as_.vzeroupper();
  }

 private:
  static constexpr uint32_t first_scratch = avx2_unit.registers, second_scratch = first_scratch + 1,
                            third_scratch = first_scratch + 2;

  // As much of the register as the lanes fill.
  x86::Vec vec(uint32_t reg, BasicType type) const {
    return size_of(type) * loop_.lanes == avx2_unit.bytes ? x86::Vec(x86::ymm(reg)) : x86::Vec(x86::xmm(reg));
  }

  static asmjit::InstId by_size(BasicType type, Id one, Id two, Id four, Id eight) {
    return std::array{one, two, four, eight}[std::countr_zero(size_of(type))];
  }

  void broadcast(uint32_t reg, BasicType type, const asmjit::Operand& source) {
    as_.emit(by_size(type, kIdVpbroadcastb, kIdVpbroadcastw, kIdVpbroadcastd, kIdVpbroadcastq), vec(reg, type), source);
  }

  x86::Vec constant(uint32_t reg, BasicType type, uint64_t bits) {
    broadcast(reg, type, x86::ptr(buffer_.constant(bits, as_), 0, size_of(type)));
    return vec(reg, type);
  }

  void prepare() {
    for (size_t i = 0; i < loop_.streams.size(); i++) {
      const VectorStream& stream = loop_.streams[i];
      as_.mov(eax, java_slot(stream.array, 4));
      as_.mov(ecx, java_slot(stream.first_index, 4));
      as_.lea(rax, object_word(rax, Object::elements_offset));
      as_.lea(value_registers[i], x86::ptr(rax, rcx, std::countr_zero(size_of(stream.element))));
    }
    for (const VectorStep& step : loop_.steps) {
      if (step.op == Op::parameter) broadcast(step.result, step.type, java_slot(step.source, size_of(step.type)));
    }
    if (!loop_.reduction) return;
    const auto [op, type, input, total] = *loop_.reduction;
    const Type all = Type::any(type);
    constant(total, type,
             op == Op::mul    ? 1
             : op == Op::and_ ? -1
             : op == Op::min  ? all.high
             : op == Op::max  ? all.low
                              : 0);
  }

  void emit_rounds(uint32_t copies) {
    const asmjit::Label again = as_.newLabel();
    as_.align(asmjit::AlignMode::kCode, 32);
    as_.bind(again);
    for (skipped_ = 0; skipped_ < copies * loop_.lanes; skipped_ += loop_.lanes) {
      for (const VectorStep& step : loop_.steps) emit_step(step);
      if (const auto& total = loop_.reduction)
        emit_binary(total->op, total->type, total->total, total->total, total->input);
    }
    loop_.descends ? as_.sub(rax, skipped_) : as_.add(rax, skipped_);
    as_.cmp(eax, ecx);
    as_.jne(again);
  }

  // Halves the lanes until one is left.
  void fold_total(const VectorReduction& reduction) {
    const auto [op, type, input, total] = reduction;
    const uint32_t other = total + 1;
    for (uint32_t bytes = size_of(type) * loop_.lanes / 2; bytes >= size_of(type); bytes /= 2) {
      bytes == 16 ? as_.vextracti128(x86::xmm(other), x86::ymm(total), 1)
                  : as_.vpsrldq(x86::xmm(other), x86::xmm(total), bytes);
      emit_binary(op, type, total, total, other);
    }
    type == BasicType::long_ ? as_.vmovq(rax, x86::xmm(total)) : as_.vmovd(eax, x86::xmm(total));
  }

  x86::Mem elements(const VectorStep& step) const {
    const uint32_t size = size_of(step.from);
    const auto lowest = static_cast<int32_t>(loop_.descends ? 1 - skipped_ - loop_.lanes : skipped_);
    return x86::ptr(value_registers[step.source], rax, std::countr_zero(size), lowest * static_cast<int32_t>(size),
                    size * loop_.lanes);
  }

  static asmjit::InstId widening_of(BasicType element) {
    return element == BasicType::char_ ? kIdVpmovzxwd : element == BasicType::short_ ? kIdVpmovsxwd : kIdVpmovsxbd;
  }

  void emit_step(const VectorStep& step) {
    const BasicType type = step.type;
    const bool is_widened = size_of(step.from) != size_of(type);
    switch (step.op) {
      case Op::parameter: return;
      case Op::phi: return emit_round_numbers(step.result);
      case Op::load:
        as_.emit(is_widened ? widening_of(step.from) : kIdVmovdqu, vec(step.result, type), elements(step));
        return;
      case Op::ordered_load:
        broadcast(step.result, step.from, x86::ptr(value_registers[step.source], 0, size_of(step.from)));
        if (is_widened) as_.emit(widening_of(step.from), vec(step.result, type), x86::xmm(step.result));
        return;
      case Op::store:
        return is_widened ? emit_narrowing_store(step)
                          : static_cast<void>(as_.emit(kIdVmovdqu, elements(step), vec(step.inputs[0], type)));
      case Op::convert: return emit_conversion(step);
      case Op::fused_multiply_add: return emit_fused_multiply_add(step);
      case Op::min:
      case Op::max:
        return is_floating(type) ? emit_floating_extreme(step)
                                 : emit_binary(step.op, type, step.result, step.inputs[0], step.inputs[1]);
      case Op::select: return emit_select(step.condition, type, step.result, step.inputs);
      case Op::reinterpret: as_.vmovdqa(vec(step.result, type), vec(step.inputs[0], type)); return;
      case Op::negate:
      case Op::absolute:
      case Op::square_root: return emit_unary(step);
      default: return emit_binary(step.op, type, step.result, step.inputs[0], step.inputs[1]);
    }
  }

  void emit_round_numbers(uint32_t result) {
    const x86::Vec to = vec(result, BasicType::int_);
    uint64_t numbers = 0;
    for (uint32_t lane = 0; lane < loop_.lanes; lane++)
      numbers |= uint64_t{skipped_ + (loop_.descends ? loop_.lanes - 1 - lane : lane)} << 8 * lane;
    as_.vmovd(x86::xmm(first_scratch), eax);
    broadcast(first_scratch, BasicType::int_, x86::xmm(first_scratch));
    as_.vpmovzxbd(to, x86::ptr(buffer_.constant(numbers, as_), 0, loop_.lanes));
    as_.emit(loop_.descends ? kIdVpsubd : kIdVpaddd, to, to, vec(first_scratch, BasicType::int_));
  }

  // All ones in the lanes that are NaN.
  x86::Vec find_nans(uint32_t reg, BasicType type, const x86::Vec& value) {
    as_.emit(type == BasicType::double_ ? kIdVcmppd : kIdVcmpps, vec(reg, type), value, value, x86::VCmpImm::kUNORD_Q);
    return vec(reg, type);
  }

  // A NaN becomes the canonical one.
  void emit_fused_multiply_add(const VectorStep& step) {
    const BasicType type = step.type;
    const x86::Vec sum = vec(third_scratch, type);
    as_.vmovdqa(sum, vec(step.inputs[2], type));
    as_.emit(type == BasicType::double_ ? kIdVfmadd231pd : kIdVfmadd231ps, sum, vec(step.inputs[0], type),
             vec(step.inputs[1], type));
    const x86::Vec nans = find_nans(first_scratch, type, sum);
    as_.vpblendvb(vec(step.result, type), sum, constant(second_scratch, type, canonical_nan_bits(type)), nans);
  }

  // Both orders of the operands are combined, which orders zeroes. Then a NaN wins, the first before the second.
  void emit_floating_extreme(const VectorStep& step) {
    const BasicType type = step.type;
    const bool is_wide = type == BasicType::double_;
    const Id choose = step.op == Op::min ? (is_wide ? kIdVminpd : kIdVminps) : (is_wide ? kIdVmaxpd : kIdVmaxps);
    const x86::Vec left = vec(step.inputs[0], type);
    const x86::Vec right = vec(step.inputs[1], type);
    const x86::Vec work = vec(second_scratch, type);
    const x86::Vec more = vec(third_scratch, type);
    as_.emit(choose, work, left, right);
    as_.emit(choose, more, right, left);
    as_.emit(step.op == Op::min ? kIdVorps : kIdVandps, work, work, more);
    as_.vblendvps(work, work, right, find_nans(first_scratch, type, right));
    as_.vblendvps(vec(step.result, type), work, left, find_nans(first_scratch, type, left));
  }

  // Java makes a NaN 0, and saturates. The instruction gives the lowest int for those, so they are dealt with first.
  void emit_truncation(const x86::Vec& to, BasicType type, const x86::Vec& from) {
    const x86::Vec number = vec(second_scratch, type);
    as_.vpandn(number, find_nans(first_scratch, type, from), from);
    if (type == BasicType::double_) {
      as_.vminpd(number, number,
                 constant(first_scratch, type, std::bit_cast<uint64_t>(double{std::numeric_limits<int32_t>::max()})));
      as_.vcvttpd2dq(to, number);
      return;
    }
    const x86::Vec too_high = constant(first_scratch, type, std::bit_cast<uint32_t>(0x1p31F));
    as_.vcmpps(too_high, number, too_high, x86::VCmpImm::kGE_OQ);
    as_.vcvttps2dq(to, number);
    as_.vpxor(to, to, too_high);
  }

  // Packing saturates, so the high bits go first.
  void emit_narrowing_store(const VectorStep& step) {
    const x86::Xmm packed = x86::xmm(first_scratch);
    const x86::Xmm upper = x86::xmm(second_scratch);
    const bool is_byte = size_of(step.from) == 1;
    as_.vpand(vec(first_scratch, step.type), vec(step.inputs[0], step.type),
              constant(second_scratch, step.type, is_byte ? 0xff : 0xffff));
    if (vec(first_scratch, step.type).isYmm()) as_.vextracti128(upper, x86::ymm(first_scratch), 1);
    as_.vpackusdw(packed, packed, upper);
    if (is_byte) as_.vpackuswb(packed, packed, packed);
    const x86::Mem place = elements(step);
    as_.emit(place.size() == 4 ? kIdVmovd : place.size() == 8 ? kIdVmovq : kIdVmovdqu, place, packed);
  }

  void emit_conversion(const VectorStep& step) {
    const x86::Vec to = vec(step.result, step.type);
    const x86::Vec from = vec(step.inputs[0], step.from);
    const bool is_from_int = step.from == BasicType::int_;
    switch (step.type) {
      case BasicType::long_: as_.vpmovsxdq(to, from); return;
      case BasicType::float_: as_.emit(is_from_int ? kIdVcvtdq2ps : kIdVcvtpd2ps, to, from); return;
      case BasicType::double_: as_.emit(is_from_int ? kIdVcvtdq2pd : kIdVcvtps2pd, to, from); return;
      default: {
        if (is_floating(step.from)) return emit_truncation(to, step.from, from);
        constexpr uint32_t even_words = 0b10'00'10'00;
        as_.vextracti128(x86::xmm(first_scratch), from.ymm(), 1);
        as_.vshufps(to, from.xmm(), x86::xmm(first_scratch), even_words);
      }
    }
  }

  void emit_unary(const VectorStep& step) {
    const BasicType type = step.type;
    const x86::Vec to = vec(step.result, type);
    const x86::Vec from = vec(step.inputs[0], type);
    const uint64_t sign = uint64_t{1} << (size_of(type) * 8 - 1);
    if (step.op == Op::square_root) {
      as_.emit(type == BasicType::double_ ? kIdVsqrtpd : kIdVsqrtps, to, from);
    } else if (step.op == Op::absolute) {
      as_.vpand(to, from, constant(first_scratch, type, sign - 1));
    } else if (is_floating(type)) {
      as_.vpxor(to, from, constant(first_scratch, type, sign));
    } else {
      as_.vpxor(x86::xmm(first_scratch), x86::xmm(first_scratch), x86::xmm(first_scratch));
      emit_binary(Op::sub, type, step.result, first_scratch, step.inputs[0]);
    }
  }

  // AVX2 compares only for equal and for greater.
  void emit_select(Condition condition, BasicType type, uint32_t result, std::array<uint8_t, 4> inputs) {
    const bool is_negated = condition == Condition::not_equal || condition == Condition::greater_equal ||
                            condition == Condition::less_equal;
    const Condition tested = is_negated ? opposite(condition) : condition;
    if (tested == Condition::less) std::swap(inputs[0], inputs[1]);
    if (is_negated) std::swap(inputs[2], inputs[3]);
    const bool is_wide = type == BasicType::long_;
    const x86::Vec mask = vec(first_scratch, type);
    as_.emit(tested == Condition::equal ? (is_wide ? kIdVpcmpeqq : kIdVpcmpeqd) : (is_wide ? kIdVpcmpgtq : kIdVpcmpgtd),
             mask, vec(inputs[0], type), vec(inputs[1], type));
    as_.vpblendvb(vec(result, type), vec(inputs[3], type), vec(inputs[2], type), mask);
  }

  // kIdNone where AVX2 has no instruction.
  static asmjit::InstId vector_instruction_of(Op op, BasicType type) {
    const bool is_wide = size_of(type) == 8;
    if (is_floating(type)) {
      return op == Op::add   ? (is_wide ? kIdVaddpd : kIdVaddps)
             : op == Op::sub ? (is_wide ? kIdVsubpd : kIdVsubps)
             : op == Op::mul ? (is_wide ? kIdVmulpd : kIdVmulps)
                             : (is_wide ? kIdVdivpd : kIdVdivps);
    }
    switch (op) {
      case Op::add: return by_size(type, kIdVpaddb, kIdVpaddw, kIdVpaddd, kIdVpaddq);
      case Op::sub: return by_size(type, kIdVpsubb, kIdVpsubw, kIdVpsubd, kIdVpsubq);
      case Op::mul: return by_size(type, kIdNone, kIdVpmullw, kIdVpmulld, kIdNone);
      case Op::and_: return kIdVpand;
      case Op::or_: return kIdVpor;
      case Op::xor_: return kIdVpxor;
      case Op::shl: return is_wide ? kIdVpsllvq : kIdVpsllvd;
      case Op::ushr: return is_wide ? kIdVpsrlvq : kIdVpsrlvd;
      case Op::shr: return is_wide ? kIdNone : kIdVpsravd;
      case Op::min: return is_wide ? kIdNone : kIdVpminsd;
      default: return is_wide ? kIdNone : kIdVpmaxsd;
    }
  }

  void emit_binary(Op op, BasicType type, uint8_t result, uint8_t first, uint8_t second) {
    const x86::Vec to = vec(result, type);
    const x86::Vec left = vec(first, type);
    const x86::Vec right = vec(second, type);
    const x86::Vec work = vec(second_scratch, type);
    const x86::Vec more = vec(third_scratch, type);
    if (const asmjit::InstId instruction = vector_instruction_of(op, type); instruction != kIdNone) {
      as_.emit(instruction, to, left, right);
    } else if (op == Op::mul) {
      // From three products of halves.
      as_.vpsrlq(work, left, 32);
      as_.vpmuludq(work, work, right);
      as_.vpsrlq(more, right, 32);
      as_.vpmuludq(more, more, left);
      as_.vpaddq(work, work, more);
      as_.vpsllq(work, work, 32);
      as_.vpmuludq(to, left, right);
      as_.vpaddq(to, to, work);
    } else if (op == Op::shr) {
      // A negative x >> n is ~(~x >>> n).
      as_.vpxor(work, work, work);
      as_.vpcmpgtq(work, work, left);
      as_.vpxor(more, left, work);
      as_.vpsrlvq(more, more, right);
      as_.vpxor(to, more, work);
    } else {
      emit_select(op == Op::min ? Condition::less : Condition::greater, type, result, {first, second, first, second});
    }
  }

  x86::Assembler& as_;
  CodeBuffer& buffer_;
  const VectorLoopNode& loop_;
  uint32_t skipped_ = 0;  // The rounds that earlier copies of the body have done.
};

}  // namespace

void emit_vector_loop(x86::Assembler& as, CodeBuffer& buffer, const VectorLoopNode& loop) {
  VectorEmitter(as, buffer, loop).run();
}

}  // namespace vm::opto
