#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "bytecode/handler_index.hpp"
#include "classfile/verify/method_state.hpp"

namespace vm::verify {

// A method's exception handlers, checked, and which of them guard the current instruction.
class HandlerTable {
 public:
  HandlerTable(MethodState& state, const HandlerIndex& index);

  // Calls `visit` with the bci and the caught type of each handler that has yet to see the current locals.
  template <typename Visit>
  void for_each_due(Visit visit) {
    if (*state_.bci < stretch_start_ || *state_.bci >= stretch_end_) enter_stretch();
    if (!std::exchange(state_.frame.handlers_are_due, false)) return;
    for (const auto& [handler, caught] : guards_) visit(handler, caught);
  }

 private:
  VerificationType caught_type(const ExceptionHandler& handler) const;
  void enter_stretch();

  MethodState& state_;
  const HandlerIndex& index_;
  // The same handlers guard every instruction of a stretch.
  uint32_t stretch_start_ = 0;
  uint32_t stretch_end_ = 0;
  std::vector<std::pair<uint32_t, VerificationType>> guards_;
};

}  // namespace vm::verify
