#pragma once

#include <vector>

#include "bytecode/basic_type.hpp"
#include "bytecode/handler_index.hpp"
#include "classfile/class_file.hpp"

namespace vm {

// What one pass over a method's bytecode finds.
class CodeOutline {
 public:
  explicit CodeOutline(const Code& code);

  // A target, what follows a branch, a handler, or a bound of a try range.
  bool starts_block(uint32_t bci) const { return block_starts_[bci]; }
  // The target of a backward branch.
  bool starts_loop(uint32_t bci) const { return loop_starts_[bci]; }

  HandlerIndex handlers;
  bool has_subroutines = false;
  bool is_intricate = false;  // Its TypeFlow could cost much more than its size suggests.
  bool has_monitors = false;
  bool writes_first_local = false;

 private:
  std::vector<bool> block_starts_;
  std::vector<bool> loop_starts_;
};

inline bool is_load(Bytecode code) { return code >= Bytecode::iload && code <= Bytecode::aload_3; }
inline bool is_store(Bytecode code) { return code >= Bytecode::istore && code <= Bytecode::astore_3; }
inline bool is_invoke(Bytecode code) { return code >= Bytecode::invokevirtual && code <= Bytecode::invokedynamic; }
inline bool has_receiver(Bytecode invoke) {
  return invoke != Bytecode::invokestatic && invoke != Bytecode::invokedynamic;
}

// The slots that an invoke instruction pops.
uint32_t argument_slots_of(const ConstantPool& pool, Instruction invoke);
// The bits that an instruction from aconst_null to sipush pushes.
uint64_t value_of_constant(Instruction instruction);
// What an ldc pushes.
BasicType constant_type(const ConstantPool& pool, uint16_t index);

// Calls `visit` with each entry of the exception table that covers `bci`, in order.
template <typename Visit>
void for_each_handler_at(const Code& code, uint32_t bci, Visit visit) {
  for (size_t i = 0; i < code.handler_count; i++) {
    const ExceptionHandler handler = code.handler(i);
    if (handler.start <= bci && bci < handler.end) visit(handler);
  }
}

}  // namespace vm
