#include "classfile/verify/handler_table.hpp"

#include <algorithm>

namespace vm::verify {

HandlerTable::HandlerTable(MethodState& state, const HandlerIndex& index) : state_(state), index_(index) {
  for (uint32_t i = 0; i < state.code.handler_count; i++) {
    const ExceptionHandler row = state.code.handler(i);
    if (!state.starts_instruction(row.start) ||
        (row.end != state.code.bytes.size() && !state.starts_instruction(row.end))) {
      reject_format("the guarded range {} to {} cuts an instruction", row.start, row.end);
    }
    if (!state.starts_instruction(row.handler))
      reject_format("the handler at {} is inside an instruction", row.handler);
    if (!state.types.is_assignable(caught_type(row), VerificationType("java/lang/Throwable"_symbol))) {
      state.bci = row.handler;
      reject("this handler catches {}, which is not a Throwable", caught_type(row).text());
    }
    if (state.code.max_stack == 0) reject("max_stack is 0, which leaves a handler no room for its exception");
  }
}

VerificationType HandlerTable::caught_type(const ExceptionHandler& handler) const {
  return VerificationType(handler.catch_type == 0 ? "java/lang/Throwable"_symbol
                                                  : state_.file.pool.class_name(handler.catch_type));
}

void HandlerTable::enter_stretch() {
  const uint32_t bci = *state_.bci;
  stretch_start_ = bci - bci % HandlerIndex::region_size;
  stretch_end_ = stretch_start_ + HandlerIndex::region_size;
  guards_.clear();
  state_.types.budget.spend(8 * index_.for_each_near(bci, [&](ExceptionHandler row) {
    if (row.covers(bci)) guards_.emplace_back(row.handler, caught_type(row));
    for (const uint32_t bound : {row.start, row.end}) {
      if (bound <= bci) stretch_start_ = std::max(stretch_start_, bound);
      if (bound > bci) stretch_end_ = std::min(stretch_end_, bound);
    }
  }));
  state_.frame.handlers_are_due = true;
}

}  // namespace vm::verify
