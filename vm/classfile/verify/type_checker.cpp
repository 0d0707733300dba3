#include "classfile/verify/type_checker.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "classfile/verify/effects.hpp"
#include "classfile/verify/handler_table.hpp"
#include "classfile/verify/report.hpp"
#include "classfile/verify/stack_map.hpp"
#include "classfile/verify/static_constraints.hpp"

namespace vm::verify {
namespace {

[[noreturn]] void reject_missing_frame(const std::string& place) {
  throw Rejection{place + " has no stack map frame",
                  "  Have the class's generator compute frames (in ASM, COMPUTE_FRAMES), or run with -noverify,\n"
                  "  which infers the types instead.\n"};
}

class TypeChecker {
 public:
  explicit TypeChecker(MethodState& state)
      : state_(state), frame_(state.frame), handler_index_(state.code), handlers_(state, handler_index_), map_(state) {}

  void run() {
    const Code& code = state_.code;
    auto next_entry = map_.entries().begin();
    for (uint32_t index = 0; index < state_.argument_slots; index++) used_locals_.push_back(index);
    state_.frame_is_known = true;
    bool falls_through = true;
    for (uint32_t bci = 0; bci < code.bytes.size();) {
      state_.bci = bci;
      if (next_entry != map_.entries().end() && next_entry->bci == bci) {
        if (falls_through) check_arrival(*next_entry, frame_.stack, "the frame");
        adopt(*next_entry++);
      } else if (!falls_through) {
        state_.frame_is_known = false;
        reject_missing_frame("this instruction follows a jump, return or throw, and");
      }
      const Instruction instruction = code.at(bci);
      falls_through = check(instruction);
      bci = instruction.next_bci();
    }
    if (falls_through) reject("execution runs past the end of the code");
  }

 private:
  // An entry that has many locals, as it was adopted. Later ones mostly repeat those, in a byte or two.
  struct LargeFrame {
    uint32_t last_local;
    size_t used_locals;
    FrameTypes frame;
  };

  bool repeats_large_frame(const StackMap::Entry& entry) const {
    return large_ && large_->last_local == entry.last_local;
  }

  // Takes time for the locals in use, however high their numbers.
  void adopt(const StackMap::Entry& entry) {
    if (repeats_large_frame(entry)) {
      frame_ = large_->frame;
      used_locals_.resize(large_->used_locals);
      frame_.stack.assign(map_.stack(entry).begin(), map_.stack(entry).end());
      frame_.this_is_uninitialized = entry.this_is_uninitialized;
      frame_.handlers_are_due = true;
      return;
    }
    for (const uint32_t index : used_locals_) frame_.locals.set(index, top_type);
    used_locals_.clear();
    map_.for_each_local(entry, [&](uint32_t index, VerificationType /*type*/) { used_locals_.push_back(index); });
    map_.expand(entry, frame_);
    constexpr size_t few_locals = 128;
    large_.reset();
    if (used_locals_.size() <= few_locals) return;
    large_ = LargeFrame{entry.last_local, used_locals_.size(), frame_};
    large_->frame.stack.clear();
  }

  // Returns whether the next instruction can follow.
  bool check(const Instruction& instruction) {
    const BytecodeInfo& row = instruction.info();
    if (row.kind == BytecodeKind::subroutine_call || row.kind == BytecodeKind::subroutine_return) {
      reject("jsr and ret are not allowed from class file version 51 on");
    }
    if (has_operands_to_check(state_, instruction)) check_operands(state_, instruction);
    check_handlers();
    const bool this_was_uninitialized = frame_.this_is_uninitialized;
    apply_effects(state_, instruction);
    if (row.is_store()) used_locals_.push_back(instruction.local());
    if (is_constructor_call(state_.file.pool, instruction)) {
      // A constructor that throws may have done its work or not, so a handler must suit both.
      const bool this_is_uninitialized = std::exchange(frame_.this_is_uninitialized, this_was_uninitialized);
      check_handlers();
      frame_.this_is_uninitialized = this_is_uninitialized;
    }
    instruction.for_each_target([&](uint32_t target) { check_arrival(target, frame_.stack, "the branch target"); });
    return row.falls_through();
  }

  void check_handlers() {
    handlers_.for_each_due([&](uint32_t handler, VerificationType caught) {
      check_arrival(handler, {&caught, 1}, "the handler");
    });
  }

  void check_arrival(uint32_t target, std::span<const VerificationType> stack, const char* place) {
    const StackMap::Entry* entry = map_.find(target);
    if (entry == nullptr) reject_missing_frame(vm::format("{} at {}", place, target));
    check_arrival(*entry, stack, place);
  }

  void check_arrival(const StackMap::Entry& entry, std::span<const VerificationType> stack, const char* place) {
    const auto mismatch = [&](const std::string& problem) {
      FrameTypes expected;
      map_.expand(entry, expected);
      throw Rejection{vm::format("{} at {} expects {}", place, entry.bci, problem),
                      frame_text(vm::format("The stack map frame at {}", entry.bci), expected)};
    };
    const auto check_slot = [&](const char* kind, size_t index, VerificationType found, VerificationType wanted) {
      if (state_.types.is_assignable(found, wanted)) return;
      mismatch(vm::format("{} in {} {}, but gets {}", wanted.text(), kind, index, found.text()));
    };
    const std::span<const VerificationType> wanted = map_.stack(entry);
    state_.types.budget.spend(32 + 2 * stack.size());
    if (stack.size() != wanted.size()) mismatch(vm::format("a stack of depth {}, not {}", wanted.size(), stack.size()));
    const auto check_local = [&](uint32_t index, VerificationType type) {
      check_slot("local", index, frame_.local(index), type);
    };
    if (repeats_large_frame(entry)) {
      large_->frame.locals.for_each_unlike(frame_.locals, check_local);
    } else {
      map_.for_each_local(entry, check_local);
    }
    for (size_t i = 0; i < stack.size(); i++) check_slot("stack slot", i, stack[i], wanted[i]);
    if (frame_.this_is_uninitialized && !entry.this_is_uninitialized) {
      mismatch("super(...) or this(...) to have been called");
    }
  }

  MethodState& state_;
  FrameTypes& frame_;
  HandlerIndex handler_index_;
  HandlerTable handlers_;
  StackMap map_;
  std::vector<uint32_t> used_locals_;  // All that may not be `top`.
  std::optional<LargeFrame> large_;
};

}  // namespace

void check_types(MethodState& state) {
  find_instructions(state);
  check_local_variable_ranges(state);
  TypeChecker(state).run();
}

}  // namespace vm::verify
