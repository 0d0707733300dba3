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
#include "bytecode/stack_effect.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/chosen_steps.hpp"
#include "interp/costs/gates.hpp"
#include "interp/frame_observer.hpp"
#include "interp/translation.hpp"
#include "interp/tripwires.hpp"
#include "opto/code/runtime_calls.hpp"
#include "opto/code/virtual_objects.hpp"
#include "opto/compiler.hpp"
#include "opto/tiers/method_history.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/monitors.hpp"

namespace vm::opto {
namespace {

// Code is retired after this many traps. The limit doubles at each recompilation, up to where the traps take about as
// long as a large compilation. It goes on doubling for a trap that recompiling has not removed before.
constexpr uint32_t first_trap_limit = 8;
constexpr uint32_t most_doublings = 8;
constexpr uint32_t most_futile_doublings = 18;
constexpr const char* leaving_compiled_code = "while a frame left compiled code";

void learn_from_trap(CompiledMethod& code, const SiteScope& scope, TrapReason reason) {
  if (reason == TrapReason::forced) return;
  const std::lock_guard lock(Compiler::get().histories.mutex);
  MethodHistory::of(*scope.method).note_trap(scope.bci, reason);
  MethodHistory& history = MethodHistory::of(code.method);
  const MethodHistory::Cause cause{code.loop_entry ? std::optional(code.loop_entry->bci) : std::nullopt, scope.method,
                                   scope.bci, reason};
  const bool is_futile = history.was_retired_for(cause);
  const uint32_t doublings = std::min(history.retirements, most_doublings + (is_futile ? most_futile_doublings : 0));
  const uint32_t limit = (options().compiler.is_eager ? 1 : first_trap_limit) << doublings;
  if (code.is_retired || ++code.traps < limit) return;
  history.retire(code, format("{} at {} @ {}", name_of(reason), name_of_code(*scope.method, nullptr), scope.bci));
  history.note_retirement(cause);
  // The interpreter handles those faster than a trap does.
  if (is_futile && reason == TrapReason::locks && history.retirements > most_doublings)
    history.refuse(nullptr, "its locks do not nest");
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

bool has_chosen_throws(const SiteScope* scope) {
  while (scope != nullptr && !chosen_steps::sees_throws_in(*scope->method)) scope = scope->outer();
  return scope != nullptr;
}

// Ends a run: copies the links to its interpreted caller back to the Java frame. Returns the native stack pointer that
// the interpreter had.
Slot* leave_run(Slot* return_slot, Slot* frame) {
  frame[Frame::caller_frame_slot] = return_slot[1];
  frame[Frame::return_address_slot] = return_slot[2];
  return return_slot + 3;
}

// A compiled frame that an exception has reached.
struct ReachedFrame {
  // `java_frame` is what its call or its site has left in the register.
  ReachedFrame(Slot* slot, Slot* java_frame)
      : return_slot(slot),
        code(&CompiledMethod::of_frame(slot)),
        site(&code->site_of(slot)),
        frame(java_frame - site->scope->advance()) {}

  bool has_compiled_handler() const { return site->handler != 0 && !code->is_marked_for_deoptimization(return_slot); }
  Slot* caller_slot() const { return return_slot + code->frame_slots; }

  Slot* return_slot;
  CompiledMethod* code;
  const CodeSite* site;
  Slot* frame;
};

bool returns_to_interpreter(const Slot* return_slot) {
  return *return_slot == Compiler::get().shared_code.return_to_interpreter;
}

// The back end takes the Java frame from the anchor.
ResumePoint in_compiled_code(Thread& thread, const ReachedFrame& reached, CodeOffsets::Entry entry) {
  thread.anchor = {0, FrameState::none, reached.frame};
  return {reached.return_slot + 1, reached.code->entry(entry)};
}

ResumePoint in_interpreter(Slot* stack) {
  return {stack, from_low<void>(Compiler::get().shared_code.resume_interpreter)};
}

// Builds the interpreter frames that a compiled frame stands for, on the Java stack, from its site's scopes.
class FrameRebuilder {
 public:
  // `frame` is the compiled frame's own Java frame.
  FrameRebuilder(Thread& thread, Slot* return_slot, Slot* frame, Slot result = 0)
      : thread_(thread),
        return_slot_(return_slot),
        first_frame_(frame),
        result_(result),
        code_(CompiledMethod::of_frame(return_slot)),
        site_(code_.site_of(return_slot)),
        objects_(code_.table, site_, return_slot) {}

  ResumePoint run() {
    Slot* frame = fill(*site_.scope, site_.first_place + site_.reference_count);
    resume(*site_.scope, frame);
    hand_over_locks();

    const ResumePoint resumption = link_to_caller();
    if (site_.object_count != 0) make_objects();
    return resumption;
  }

  // With a clock, for a frame that has newer ones above it. Those are the interpreter's already, and `callee` is the
  // oldest of them. It is null for the top frame. Returns the oldest that this has made.
  Slot* run_in_place(Slot* callee) {
    Slot* frame = fill(*site_.scope, site_.first_place + site_.reference_count);
    if (callee == nullptr) {
      resume(*site_.scope, frame);
    } else {
      callee[Frame::caller_frame_slot] = std::bit_cast<Slot>(frame);
      callee[Frame::return_address_slot] = next_label(*site_.scope);
    }
    auto locker = lockers_.begin();
    for (LockEntry& entry : thread_.locks()) {
      if (entry.holder() == low_address(Frame::lock_holder_of_run(first_frame_))) entry.set_holder(*locker++);
    }
    return first_frame_;
  }

 private:
  ResumePoint link_to_caller() {
    Slot* caller = return_slot_ + code_.frame_slots;
    if (returns_to_interpreter(caller)) return in_interpreter(leave_run(caller, first_frame_));
    // The caller is compiled, so it is made to look as if it had called the interpreter.
    caller[-1] = std::bit_cast<Slot>(first_frame_);
    first_frame_[Frame::caller_frame_slot] = std::bit_cast<Slot>(caller - Frame::compiled_link_distance);
    first_frame_[Frame::return_address_slot] = Compiler::get().shared_code.return_to_compiled;
    return in_interpreter(caller - 1);
  }

  // This may collect, and so free the code. If the heap is full, the frames cannot run, not even their handlers. They
  // then end with the OutOfMemoryError.
  void make_objects() {
    const Handle exception = take_pending_exception();
    try {
      objects_.make(lockers_);
      thread_.pending_exception = exception.ref();
    } catch (const JavaException&) {
      for (size_t lock = 0; lock < lockers_.size(); lock++) {
        if (!objects_.is_elided(lock)) unlock_entry(thread_.locks_top - 1);
      }
      thread_.anchor = {0, FrameState::entering, first_frame_};
    }
  }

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
    code_.table.copy_values(scope, first_place, return_slot_, frame);
    for (size_t slot = 0; slot < scope.slot_count; slot++) {
      if (const ValuePlace place = code_.table.places[first_place + slot]; place.is_object())
        objects_.add_slot(place, frame + slot);
    }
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
      objects_.forget_slots_from(frame + code.max_locals);
      return;
    }
    if (site_.kind == SiteKind::allocation) return resume_after_allocation(scope, frame);
    if (scope.resumption == Resumption::after) frame[scope.slot_count] = result_;
    if (scope.resumption == Resumption::after || scope.resumption == Resumption::after_lock)
      thread_.anchor.position = next_label(scope);
    if (scope.resumption == Resumption::after_lock || scope.resumption == Resumption::after_prologue)
      lockers_.push_back(frame);
    if (scope.resumption == Resumption::after_prologue && BytecodeTracer::opens_gate(*scope.method))
      gates::enter(frame);
  }

  // The site's state is from before the bytecode, but running that again would allocate twice.
  void resume_after_allocation(const SiteScope& scope, Slot* frame) const {
    const StackEffect effect(scope.method->code().at(scope.bci), scope.method->pool());
    frame[scope.slot_count - effect.popped_slots()] = result_;
    thread_.anchor.position = next_label(scope);
  }

  // The run held the locks as a whole. Its newest ones now pass to the rebuilt frames that took them.
  void hand_over_locks() const {
    LockEntry* entry = nullptr;
    for (size_t lock = lockers_.size(); lock-- != 0;) {
      if (objects_.is_elided(lock)) continue;
      entry = latest_lock_of(thread_, Frame::lock_holder_of_run(first_frame_), entry);
      if (entry == nullptr) return;
      entry->set_holder(lockers_[lock]);
    }
  }

  Thread& thread_;
  Slot* return_slot_;
  Slot* first_frame_;
  Slot result_;
  const CompiledMethod& code_;
  const CodeSite& site_;
  const HandleScope handles_;
  VirtualObjects objects_;
  std::vector<const Slot*> lockers_;  // A frame for each lock, oldest first.
};

}  // namespace

// Each frame has its room on the Java stack, and no virtual objects. It has paid for its steps before its call or lock.
void CompiledFrames::replace_by_interpreted(Thread& thread) const {
  Slot* callee = nullptr;
  for (FrameAnchor at = thread.anchor; at.state != FrameState::none; at = frame_kinds().caller_of(callee)) {
    if (at.state != FrameState::compiled) {
      callee = at.frame;
      continue;
    }
    Slot* return_slot = at.frame;
    for (Slot* java_frame = Frame::java_frame_of_run(return_slot); !returns_to_interpreter(return_slot);) {
      const ReachedFrame reached(return_slot, java_frame);
      java_frame = callee = FrameRebuilder(thread, return_slot, reached.frame).run_in_place(callee);
      return_slot = reached.caller_slot();
    }
    leave_run(return_slot, callee);
  }
}

ResumePoint runtime::take_trap() {
  const UnfailingAllocation unfailing(leaving_compiled_code);
  Thread& thread = Thread::current();
  Slot* return_slot = thread.anchor.frame;
  CompiledMethod& code = CompiledMethod::of_frame(return_slot);
  const CodeSite& site = code.site_of(return_slot);
  if (!code.is_marked_for_deoptimization(return_slot)) learn_from_trap(code, *site.scope, site.reason);
  const SiteScope& scope = *site.scope;
  const int64_t repeated = site.kind == SiteKind::allocation ? 0 : scope.repeated;
  thread.countdown -= scope.uncharged - repeated;
  if (thread.run_weight != 0 && BytecodeTracer::is_in_scope(*scope.method))
    BytecodeTracer::take_back(thread, *scope.method, scope.rest_of_run(repeated != 0));
  Slot* java_frame = Frame::java_frame_of_run(return_slot);
  return FrameRebuilder(thread, return_slot, java_frame - site.scope->advance(), java_frame[0]).run();
}

ResumePoint runtime::unwind() {
  Thread& thread = Thread::current();
  Slot* return_slot = thread.anchor.frame;
  Slot* java_frame = Frame::java_frame_of_run(return_slot);
  if (returns_to_interpreter(return_slot)) {
    // No frame of the run had a handler. The interpreter goes on unwinding from what looks like a method that is still
    // being entered, which it pops without reading.
    thread.anchor = {0, FrameState::entering, java_frame};
    return in_interpreter(leave_run(return_slot, java_frame));
  }
  const bool has_clock = options().schedule.has_clock;
  const bool is_traced = has_clock && BytecodeTracer::traces_exceptions();
  const bool is_observed = FrameObserver::exists() && FrameObserver::get().wants_unwinding(thread);
  const bool is_debugged = is_observed || (Tripwires::exists() && Tripwires::get().wants_throws);
  const auto must_be_seen = [&](const ReachedFrame& each) {
    return is_debugged || (each.code->has_steps && (is_traced || has_chosen_throws(each.site->scope)));
  };
  const auto passes_on = [&](const ReachedFrame& each) {
    return !each.has_compiled_handler() && !acts_on_exceptions(each.site->scope) && !must_be_seen(each);
  };
  ReachedFrame reached(return_slot, java_frame);
  // Of the frames that only pass the exception on, the oldest one's unwind handler pops them all, and comes back here
  // for its caller.
  if (passes_on(reached)) {
    while (!returns_to_interpreter(reached.caller_slot())) {
      const ReachedFrame caller(reached.caller_slot(), reached.frame);
      if (!passes_on(caller)) break;
      reached = caller;
    }
    if (has_clock) {
      gates::leave(reached.frame);
      BytecodeTracer::abandon_run(thread);
    }
    return in_compiled_code(thread, reached, CodeOffsets::Entry::unwind_handler);
  }
  bool must_leave = is_observed || reached.code->is_marked_for_deoptimization(return_slot);
  if (has_clock) {
    thread.clock.settle(reached.site->scope->uncharged);
    must_leave |= thread.clock.is_near_alarm(reached.code->has_steps) || must_be_seen(reached);
    BytecodeTracer::abandon_run(thread);
  }
  if (!must_leave && reached.site->handler != 0) {
    BytecodeTracer::end_throw(thread);
    return_slot[1] = low_address(reached.code->code.data() + reached.site->handler);
    return in_compiled_code(thread, reached, CodeOffsets::Entry::exception_handler);
  }
  const UnfailingAllocation unfailing(leaving_compiled_code);
  if (!must_leave) learn_from_trap(*reached.code, *reached.site->scope, TrapReason::exception);
  return FrameRebuilder(thread, return_slot, reached.frame).run();
}

}  // namespace vm::opto
