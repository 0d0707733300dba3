#pragma once

#include <bit>
#include <cstdint>

#include <string>
#include "bytecode/bytecodes.hpp"
#include "bytecode/bytes.hpp"

namespace vm {

struct SwitchCase {
  int32_t key;
  uint32_t target;
};

// A view of one instruction in well-formed code. A `wide` prefix is part of the instruction that it modifies.
class Instruction {
 public:
  Instruction(Bytes code, uint32_t bci)
      : start_(code.data() + bci), bci_(bci), is_wide_(*start_ == static_cast<uint8_t>(Bytecode::wide)) {}

  uint32_t bci() const { return bci_; }
  bool is_wide() const { return is_wide_; }
  Bytecode code() const { return static_cast<Bytecode>(start_[is_wide_ ? 1 : 0]); }
  const BytecodeInfo& info() const { return vm::info(code()); }
  BytecodeKind kind() const { return info().kind; }
  uint32_t next_bci() const { return bci_ + length(); }

  uint32_t length() const {
    const uint32_t fixed = fixed_lengths[*start_];
    return fixed != 0 ? fixed : varying_length();
  }

  // Loads, stores, iinc and ret.
  uint32_t local() const {
    if (info().format == OperandFormat::implied_local) return info().implied.local;
    return is_wide_ ? u2(2) : start_[1];
  }
  int32_t increment() const { return is_wide_ ? s2(4) : s1(2); }
  // bipush, sipush and newarray.
  int32_t immediate() const { return code() == Bytecode::sipush ? s2(1) : s1(1); }
  // What a constant pushes, as a whole number and as the bits of its type. Those of an int are zero-extended.
  int32_t constant() const { return info().format == OperandFormat::none ? info().implied.constant : immediate(); }
  uint64_t constant_bits() const {
    switch (info().type) {
      case BasicType::long_: return int64_t{constant()};
      case BasicType::float_: return std::bit_cast<uint32_t>(static_cast<float>(constant()));
      case BasicType::double_: return std::bit_cast<uint64_t>(static_cast<double>(constant()));
      default: return static_cast<uint32_t>(constant());
    }
  }
  uint16_t pool_index() const { return code() == Bytecode::ldc ? start_[1] : u2(1); }
  uint32_t dimensions() const { return start_[3]; }
  uint32_t branch_target() const { return bci_ + (info().format == OperandFormat::far_branch ? s4(1) : s2(1)); }

  uint32_t default_target() const { return bci_ + s4(switch_start()); }
  uint32_t case_count() const {
    const uint32_t first = s4(switch_start() + 4);
    return code() == Bytecode::lookupswitch ? first : s4(switch_start() + 8) - first + 1;
  }
  int32_t lowest_key() const { return s4(switch_start() + 4); }  // Of a tableswitch.
  SwitchCase switch_case(uint32_t index) const {
    const uint32_t at = switch_start();
    if (code() == Bytecode::lookupswitch) return {s4(at + 8 + 8 * index), bci_ + s4(at + 12 + 8 * index)};
    return {static_cast<int32_t>(lowest_key() + index), bci_ + s4(at + 12 + 4 * index)};
  }

  // Calls `visit` with the bci of each place that a branch, jsr or switch names.
  template <typename Visit>
  void for_each_target(Visit visit) const {
    const OperandFormat format = info().format;
    if (format == OperandFormat::branch || format == OperandFormat::far_branch) visit(branch_target());
    if (!info().is_switch()) return;
    visit(default_target());
    for (uint32_t i = 0, count = case_count(); i < count; i++) visit(switch_case(i).target);
  }

 private:
  [[gnu::pure]] uint32_t varying_length() const;
  uint32_t switch_start() const { return 4 - bci_ % 4; }
  int32_t s1(uint32_t at) const { return static_cast<int8_t>(start_[at]); }
  uint16_t u2(uint32_t at) const { return load_u2(start_ + at); }
  int32_t s2(uint32_t at) const { return static_cast<int16_t>(u2(at)); }
  int32_t s4(uint32_t at) const { return static_cast<int32_t>(load_u4(start_ + at)); }

  const uint8_t* start_;
  uint32_t bci_;
  bool is_wide_;
};

// The instructions from one bci to just before another, for a range-based `for`.
class InstructionRange {
 public:
  InstructionRange(Bytes code, uint32_t start, uint32_t end) : code_(code), bci_(start), end_(end) {}

  InstructionRange begin() const { return *this; }
  uint32_t end() const { return end_; }

  Instruction operator*() const { return {code_, bci_}; }
  void operator++() { bci_ = Instruction(code_, bci_).next_bci(); }
  bool operator!=(uint32_t end) const { return bci_ < end; }

 private:
  Bytes code_;
  uint32_t bci_;
  uint32_t end_;
};

struct MalformedInstruction {
  std::string problem;
};

// The part of checked_length() for a switch, a wide instruction, and what is malformed.
uint32_t checked_unusual_length(Bytes code, uint32_t bci);

// The length of the instruction at `bci`, in code that may hold anything. Throws MalformedInstruction unless it is a
// known one and all there. After that, an Instruction may be made of it.
inline uint32_t checked_length(Bytes code, uint32_t bci) {
  const uint32_t fixed = fixed_lengths[code[bci]];
  return fixed != 0 && fixed <= code.size() - bci ? fixed : checked_unusual_length(code, bci);
}

}  // namespace vm
