// Deoptimisation and unwinding. After an uncommon trap or a broken dependency, a compiled frame is replaced by the
// interpreter frames that it stands for. An exception pops compiled frames until one has a handler or must be rebuilt.
//
// A run is a sequence of compiled frames with no interpreted one between them. back_end.hpp draws it.
#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "base/format.hpp"
#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "interp/translation.hpp"
#include "opto/code/runtime_calls.hpp"
#include "opto/compiler.hpp"
#include "opto/tiers/method_history.hpp"
#include "runtime/monitors.hpp"

namespace vm::opto {
namespace {

// Code is retired after this many traps. The limit doubles at each recompilation.
constexpr uint32_t first_trap_limit = 8;
constexpr uint32_t most_retirements = 14;
constexpr const char* leaving_compiled_code = "while a frame left compiled code";

void learn_from_trap(CompiledMethod& code, const SiteScope& scope, TrapReason reason) {
  if (reason == TrapReason::forced) return;
  const std::lock_guard lock(Compiler::get().histories.mutex);
  MethodHistory::of(*scope.method).note_trap(scope.bci, reason);
  MethodHistory& history = MethodHistory::of(code.method);
  const uint32_t limit = (options().compiler.is_eager ? 1 : first_trap_limit) << history.retirements;
  if (code.is_retired || ++code.traps < limit) return;
  history.retire(code, format("{} at {} @ {}", name_of(reason), name_of_code(*scope.method, nullptr), scope.bci));
  if (++history.retirements == most_retirements) history.refuse(nullptr, "its code keeps trapping");
}

// Whether any of the inlined methods has a handler here or holds a lock, so that the frame cannot simply be popped.
bool acts_on_exceptions(const SiteScope* scope) {
  bool acts = false;
  for (; scope != nullptr && !acts; scope = scope->outer()) {
    acts = scope->lock_count != 0;
    scope->method->code().for_each_handler_at(scope->bci, [&](ExceptionHandler) { acts = true; });
  }
  return acts;
}

// Ends a run: copies the links to its interpreted caller back to the Java frame. Returns the native stack pointer that
// the interpreter had.
Slot* leave_run(Slot* return_slot, Slot* frame) {
  frame[Frame::caller_frame_slot] = return_slot[1];
  frame[Frame::return_address_slot] = return_slot[2];
  return return_slot + 3;
}

// The frame's code, if it is a compiled frame that neither catches an exception nor has a lock to release.
const CompiledMethod* code_that_passes_on(const Slot* return_slot) {
  if (*return_slot == Compiler::get().shared_code.return_to_interpreter) return nullptr;
  const CompiledMethod& code = CompiledMethod::of_frame(return_slot);
  const CodeSite& site = code.site_of(return_slot);
  const bool has_handler = site.handler != 0 && !code.is_marked_for_deoptimization(return_slot);
  return has_handler || acts_on_exceptions(site.scope) ? nullptr : &code;
}

ResumePoint in_interpreter(Slot* stack) {
  return {stack, from_low<void>(Compiler::get().shared_code.resume_interpreter)};
}

// Builds the interpreter frames that a compiled frame stands for, on the Java stack, from its site's scopes.
class FrameRebuilder {
 public:
  FrameRebuilder(Thread& thread, Slot* return_slot, Slot* frame)
      : thread_(thread),
        return_slot_(return_slot),
        first_frame_(frame),
        result_(frame[0]),
        code_(CompiledMethod::of_frame(return_slot)),
        site_(code_.site_of(return_slot)) {}

  ResumePoint run() {
    Slot* frame = fill(*site_.scope, site_.first_place + site_.reference_count);
    resume(*site_.scope, frame);
    hand_over_locks();

    Slot* caller = return_slot_ + code_.frame_slots;
    if (*caller == Compiler::get().shared_code.return_to_interpreter)
      return in_interpreter(leave_run(caller, first_frame_));
    // The caller is compiled, so it is made to look as if it had called the interpreter.
    caller[-1] = std::bit_cast<Slot>(first_frame_);
    first_frame_[Frame::caller_frame_slot] = std::bit_cast<Slot>(caller - Frame::compiled_link_distance);
    first_frame_[Frame::return_address_slot] = Compiler::get().shared_code.return_to_compiled;
    return in_interpreter(caller - 1);
  }

 private:
  static LowAddress label_of(const SiteScope& scope, uint32_t bci) {
    return *Translation::of(*scope.method).resumable_stream().label_address({0, static_cast<uint16_t>(bci)});
  }

  // The label of the next bytecode. It serves as a return address, since the call's words end just before it.
  static LowAddress next_label(const SiteScope& scope) {
    return label_of(scope, scope.method->code().at(scope.bci).next_bci());
  }

  // Fills the frames of the scope and its callers, and returns the scope's. Slots that were dead in compiled code are
  // zeroed, since the collector may still scan them in an interpreted frame.
  Slot* fill(const SiteScope& scope, size_t first_place) {
    Slot* frame = first_frame_;
    if (const SiteScope* outer = scope.outer()) {
      Slot* caller = fill(*outer, first_place + scope.slot_count);
      frame = caller + frame_slots_of(outer->method->code()) + Frame::link_slots;
      frame[Frame::caller_frame_slot] = std::bit_cast<Slot>(caller);
      frame[Frame::return_address_slot] = next_label(*outer);
    }
    std::fill_n(frame, frame_slots_of(scope.method->code()), 0);
    for (size_t i = 0; i < scope.slot_count; i++)
      frame[i] = code_.table.value_at(code_.table.places[first_place + i], return_slot_);
    lockers_.insert(lockers_.end(), scope.lock_count, frame);
    return frame;
  }

  void resume(const SiteScope& scope, Slot* frame) {
    if (scope.resumption == Resumption::throwing) {
      thread_.pending_exception = static_cast<Ref>(std::exchange(frame[scope.slot_count - 1], 0));
    }
    thread_.anchor = {label_of(scope, scope.bci), FrameState::label, frame};
    if (thread_.pending_exception != Ref::null) {
      const Code& code = scope.method->code();
      std::fill(frame + code.max_locals, frame + frame_slots_of(code), 0);
      return;
    }
    if (scope.resumption == Resumption::after) frame[scope.slot_count] = result_;
    if (scope.resumption == Resumption::after || scope.resumption == Resumption::after_lock)
      thread_.anchor.position = next_label(scope);
    if (scope.resumption == Resumption::after_lock || scope.resumption == Resumption::after_prologue)
      lockers_.push_back(frame);
  }

  // The run held the locks as a whole. Its newest ones now pass to the rebuilt frames that took them.
  void hand_over_locks() const {
    LockEntry* entry = nullptr;
    for (auto locker = lockers_.rbegin(); locker != lockers_.rend(); ++locker) {
      entry = latest_lock_of(thread_, Frame::lock_holder_of_run(first_frame_), entry);
      if (entry == nullptr) return;
      entry->set_holder(*locker);
    }
  }

  Thread& thread_;
  Slot* return_slot_;
  Slot* first_frame_;
  Slot result_;
  const CompiledMethod& code_;
  const CodeSite& site_;
  std::vector<const Slot*> lockers_;  // A frame for each lock, oldest first.
};

}  // namespace

ResumePoint runtime::take_trap() {
  const UnfailingAllocation unfailing(leaving_compiled_code);
  Thread& thread = Thread::current();
  Slot* return_slot = thread.anchor.frame;
  CompiledMethod& code = CompiledMethod::of_frame(return_slot);
  const CodeSite& site = code.site_of(return_slot);
  if (!code.is_marked_for_deoptimization(return_slot)) learn_from_trap(code, *site.scope, site.reason);
  return FrameRebuilder(thread, return_slot, Frame::java_frame_of_run(return_slot)).run();
}

ResumePoint runtime::unwind() {
  Thread& thread = Thread::current();
  Slot* return_slot = thread.anchor.frame;
  Slot* frame = Frame::java_frame_of_run(return_slot);
  if (*return_slot == Compiler::get().shared_code.return_to_interpreter) {
    // No frame of the run had a handler. The interpreter goes on unwinding from what looks like a method that is still
    // being entered, which it pops without reading.
    thread.anchor = {0, FrameState::entering, frame};
    return in_interpreter(leave_run(return_slot, frame));
  }
  // Of the frames that only pass the exception on, the oldest one's unwind handler pops them all, and comes back here
  // for its caller.
  const CompiledMethod* oldest = nullptr;
  for (Slot* next = return_slot; const CompiledMethod* passing = code_that_passes_on(next);
       next += passing->frame_slots) {
    oldest = passing;
    return_slot = next;
  }
  if (oldest != nullptr) return {return_slot + 1, oldest->entry(CodeOffsets::Entry::unwind_handler)};

  CompiledMethod& code = CompiledMethod::of_frame(return_slot);
  const CodeSite& site = code.site_of(return_slot);
  const bool is_valid = !code.is_marked_for_deoptimization(return_slot);
  if (is_valid && site.handler != 0) {
    return_slot[1] = low_address(code.code.data() + site.handler);
    return {return_slot + 1, code.entry(CodeOffsets::Entry::exception_handler)};
  }
  const UnfailingAllocation unfailing(leaving_compiled_code);
  if (is_valid) learn_from_trap(code, *site.scope, TrapReason::exception);
  return FrameRebuilder(thread, return_slot, frame).run();
}

}  // namespace vm::opto
