#include "arch/x86_64/back_end/emitter.hpp"
#include "arch/x86_64/java_arithmetic.hpp"

namespace vm::opto {

using namespace asmjit::x86::regs;  // NOLINT(google-build-using-namespace)

namespace {

constexpr Location in_rax{Location::scratch};

asmjit::InstId instruction_of(Op op, BasicType kind) {
  using namespace x86::Inst;  // NOLINT(google-build-using-namespace)
  const bool is_wide = size_of(kind) == 8;
  const auto choose = [&](Id integer, Id single, Id twice) {
    return !is_floating(kind) ? integer : is_wide ? twice : single;
  };
  switch (op) {
    case Op::add: return choose(kIdAdd, kIdAddss, kIdAddsd);
    case Op::sub: return choose(kIdSub, kIdSubss, kIdSubsd);
    case Op::mul: return choose(kIdImul, kIdMulss, kIdMulsd);
    case Op::div: return is_wide ? kIdDivsd : kIdDivss;
    case Op::and_: return kIdAnd;
    case Op::or_: return kIdOr;
    case Op::xor_: return kIdXor;
    case Op::shl: return kIdShl;
    case Op::shr: return kIdSar;
    case Op::ushr: return kIdShr;
    case Op::rotate_left: return kIdRol;
    case Op::min: return kIdCmovg;
    case Op::max: return kIdCmovl;
    case Op::bit_count: return kIdPopcnt;
    case Op::leading_zeros: return kIdLzcnt;
    default: return kIdTzcnt;
  }
}

}  // namespace

void Emitter::emit_arithmetic(const MachineInstruction& instruction) {
  const Node& node = *instruction.node;
  const BasicType kind = node.operand(0)->kind();
  switch (node.op) {
    case Op::div:
    case Op::rem:
    case Op::multiply_high: return is_floating(kind) ? emit_binary(instruction) : emit_wide_product(instruction);
    case Op::shl:
    case Op::shr:
    case Op::ushr:
    case Op::rotate_left: return emit_shift(instruction);
    case Op::negate:
    case Op::absolute:
    case Op::square_root:
      if (is_floating(kind)) return emit_floating_unary(instruction);
      move(instruction.result, instruction.operands[0], kind);
      as_.neg(gp(instruction.result, kind));
      return;
    case Op::convert: return emit_conversion(instruction);
    case Op::reinterpret: return move(instruction.result, instruction.operands[0], kind);
    case Op::compare:
      if (is_floating(kind)) {
        compare_floating_to_sign(as_, kind, xmm(instruction.operands[0]), xmm(instruction.operands[1]),
                                 node.as<CompareNode>().if_unordered, al);
      } else {
        as_.cmp(gp(instruction.operands[0], kind), gp(instruction.operands[1], kind));
        as_.setg(cl);
        as_.setl(al);
      }
      as_.sub(cl, al);
      as_.movsx(gp(instruction.result, BasicType::int_), cl);
      return;
    case Op::bit_count:
    case Op::leading_zeros:
    case Op::trailing_zeros:
      as_.emit(instruction_of(node.op, kind), gp(instruction.result, kind), gp(instruction.operands[0], kind));
      return;
    case Op::reverse_bytes:
      move(instruction.result, instruction.operands[0], kind);
      as_.bswap(gp(instruction.result, kind));
      return;
    case Op::round: {
      // The directions are numbered as the instruction's are.
      constexpr int quietly = 8;
      move(instruction.result, instruction.operands[0], kind);
      as_.roundsd(xmm(instruction.result), xmm(instruction.result),
                  static_cast<int>(node.as<RoundNode>().toward) | quietly);
      return;
    }
    case Op::fused_multiply_add: return emit_fused_multiply_add(instruction);
    case Op::min:
    case Op::max: return is_floating(kind) ? emit_floating_extreme(instruction) : emit_binary(instruction);
    default: return emit_binary(instruction);
  }
}

// Floating operands keep their order, since that chooses between two NaNs.
void Emitter::emit_binary(const MachineInstruction& instruction) {
  const Op op = instruction.node->op;
  const BasicType kind = instruction.node->kind();
  const Location to = instruction.result;
  Location left = instruction.operands[0];
  Location right = instruction.operands[1];
  if (right == to && instruction.node->has(OpInfo::commutes) && !is_floating(kind)) std::swap(left, right);
  if (is_floating(kind)) {
    const bool overwrites_right = right == to && left != to;
    if (overwrites_right) as_.movaps(xmm15, xmm(right));
    move(to, left, kind);
    as_.emit(instruction_of(op, kind), xmm(to), overwrites_right ? asmjit::Operand(xmm15) : source(right, kind));
  } else if (op == Op::mul && right.kind == Location::constant) {
    as_.imul(gp(to, kind), gp(left, kind), constant_at(right).low);
  } else if (op == Op::add && left != to && right.kind != Location::slot) {
    const bool is_constant = right.kind == Location::constant;
    as_.lea(gp(to, kind), is_constant ? x86::ptr(gp(left), static_cast<int32_t>(constant_at(right).low))
                                      : x86::ptr(gp(left), gp(right)));
  } else {
    const Location work = right == to && left != to ? in_rax : to;
    move(work, left, kind);
    if (op == Op::min || op == Op::max) as_.cmp(gp(work, kind), gp(right, kind));
    as_.emit(instruction_of(op, kind), gp(work, kind), source(right, kind));
    move(to, work, kind);
  }
}

// The processor masks the count as Java does.
void Emitter::emit_shift(const MachineInstruction& instruction) {
  const BasicType kind = instruction.node->kind();
  const Location count = instruction.operands[1];
  const bool is_constant = count.kind == Location::constant;
  if (!is_constant) as_.mov(ecx, gp(count, BasicType::int_));
  move(instruction.result, instruction.operands[0], kind);
  as_.emit(instruction_of(instruction.node->op, kind), gp(instruction.result, kind),
           is_constant ? asmjit::Operand(asmjit::Imm(constant_at(count).low & (size_of(kind) * 8 - 1)))
                       : asmjit::Operand(cl));
}

// These need rdx, whose value waits in xmm15.
void Emitter::emit_wide_product(const MachineInstruction& instruction) {
  const BasicType kind = instruction.node->kind();
  move_to_integer(rcx, instruction.operands[1], kind);
  move(in_rax, instruction.operands[0], kind);
  as_.movq(xmm15, rdx);
  if (instruction.node->op == Op::multiply_high) {
    as_.imul(rdx, rax, rcx);
  } else {
    const Type& divisor = instruction.node->operand(1)->type;
    divide_by_cx(as_, kind, divisor.low <= -1 && divisor.high >= -1);
  }
  if (instruction.node->op != Op::div) as_.mov(rax, rdx);
  as_.movq(rdx, xmm15);
  move(instruction.result, in_rax, kind);
}

void Emitter::emit_floating_unary(const MachineInstruction& instruction) {
  const BasicType kind = instruction.node->kind();
  const x86::Xmm to = xmm(instruction.result);
  const uint64_t sign = uint64_t{1} << (size_of(kind) * 8 - 1);
  move(instruction.result, instruction.operands[0], kind);
  if (instruction.node->op == Op::square_root) {
    as_.emit(size_of(kind) == 8 ? x86::Inst::kIdSqrtsd : x86::Inst::kIdSqrtss, to, to);
    return;
  }
  as_.movsd(xmm15, pooled(instruction.node->op == Op::negate ? sign : sign - 1));
  as_.emit(instruction.node->op == Op::negate ? x86::Inst::kIdXorps : x86::Inst::kIdAndps, to, xmm15);
}

// The instruction gives its second operand for a NaN, and for two zeroes. Java gives the first NaN, and orders zeroes.
void Emitter::emit_floating_extreme(const MachineInstruction& instruction) {
  using namespace x86::Inst;  // NOLINT(google-build-using-namespace)
  const bool is_wide = instruction.node->kind() == BasicType::double_;
  const bool is_min = instruction.node->op == Op::min;
  const x86::Xmm to = xmm(instruction.result);
  const x86::Xmm left = xmm(instruction.operands[0]);
  const x86::Xmm right = xmm(instruction.operands[1]);
  const Id compare = is_wide ? kIdUcomisd : kIdUcomiss;
  const asmjit::Label done = as_.newLabel();
  as_.emit(compare, left, right);
  as_.je(out_of_line([=, this] {
    const asmjit::Label chosen = as_.newLabel();
    const asmjit::Label unordered = as_.newLabel();
    as_.movaps(xmm15, left);
    as_.jp(unordered);
    as_.emit(is_min ? kIdOrps : kIdAndps, xmm15, right);
    as_.jmp(chosen);
    as_.bind(unordered);
    as_.emit(compare, left, left);
    as_.jp(chosen);
    as_.movaps(xmm15, right);
    as_.bind(chosen);
    as_.movaps(to, xmm15);
    as_.jmp(done);
  }));
  if (to != left && to != right) as_.movaps(to, left);
  as_.emit(is_min ? (is_wide ? kIdMinsd : kIdMinss) : (is_wide ? kIdMaxsd : kIdMaxss), to, to == right ? left : right);
  as_.bind(done);
}

// Any NaN becomes the canonical one, as in the intrinsic's body.
void Emitter::emit_fused_multiply_add(const MachineInstruction& instruction) {
  const BasicType kind = instruction.node->kind();
  const bool is_wide = kind == BasicType::double_;
  const x86::Xmm to = xmm(instruction.result);
  const asmjit::Label done = as_.newLabel();
  as_.movaps(xmm15, xmm(instruction.operands[2]));
  as_.emit(is_wide ? x86::Inst::kIdVfmadd231sd : x86::Inst::kIdVfmadd231ss, xmm15, xmm(instruction.operands[0]),
           xmm(instruction.operands[1]));
  as_.movaps(to, xmm15);
  as_.emit(is_wide ? x86::Inst::kIdUcomisd : x86::Inst::kIdUcomiss, to, to);
  as_.jp(out_of_line([=, this] {
    as_.movsd(to, pooled(canonical_nan_bits(kind)));
    as_.jmp(done);
  }));
  as_.bind(done);
}

void Emitter::emit_conversion(const MachineInstruction& instruction) {
  const BasicType to_type = instruction.node->as<ConvertNode>().to;
  const BasicType from_type = instruction.node->operand(0)->kind();
  const Location from = instruction.operands[0];
  if (is_floating(to_type)) {
    const x86::Xmm to = xmm(instruction.result);
    if (instruction.result != from) as_.xorps(to, to);  // Or the conversion would wait for the register's last value.
    as_.emit(conversion_to_floating(to_type, from_type), to, source(from, from_type));
  } else if (is_floating(from_type)) {
    truncate_floating(as_, gp(instruction.result, to_type), from_type, xmm(from), xmm15);
  } else if (to_type == BasicType::long_) {
    as_.movsxd(gp(instruction.result), gp(from, BasicType::int_));
  } else {
    as_.emit(extending_move(to_type), gp(instruction.result, BasicType::int_), part_of(gp(from), to_type));
  }
}

}  // namespace vm::opto
