#include "interp/choice.hpp"

#include <algorithm>
#include <cstddef>

namespace vm {
namespace {

// Up to this many calls of the runtime are worth compiling, however little lies between them.
constexpr size_t few_chosen_bytecodes = 64;

}  // namespace

ChosenBytecodes::ChosenBytecodes(const MethodBody& code, const Choice& choice)
    : marks_(code.bytes.size()), sees_throws_(choice.exceptions) {
  size_t all = 0;
  size_t chosen = 0;
  for (const Instruction instruction : code.instructions()) {
    uint8_t& marks = marks_[instruction.bci()];
    if (choice.has(instruction)) marks |= step;
    if (choice.calls && instruction.bci() == 0) marks |= start;
    if (choice.calls && instruction.info().is_return()) marks |= end;
    if (choice.allocations && instruction.info().is_allocation() && instruction.next_bci() < marks_.size()) {
      marks |= allocation;
      marks_[instruction.next_bci()] = after_allocation;
    }
    sees_throws_ |= (marks & ~step) != 0;
    all++;
    chosen += marks != 0 ? 1 : 0;
  }
  if (chosen == 0) marks_ = std::vector<uint8_t>();
  is_dense_ = chosen != 0 && (chosen == all || chosen > std::max(all / 2, few_chosen_bytecodes));
}

}  // namespace vm
