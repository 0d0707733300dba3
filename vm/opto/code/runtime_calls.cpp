#include "opto/code/runtime_calls.hpp"

#include "base/memory/memory_reserve.hpp"
#include "base/remainder.hpp"
#include "base/settings/options.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/chosen_steps.hpp"
#include "interp/costs/allocations.hpp"
#include "interp/costs/gates.hpp"
#include "interp/costs/probes.hpp"
#include "interp/protocol/locks.hpp"
#include "interp/slow_paths.hpp"
#include "interp/translation.hpp"
#include "loader/linkage.hpp"
#include "opto/code/compiled_method.hpp"
#include "runtime/objects.hpp"
#include "runtime/reserved_stack.hpp"

namespace vm::opto::runtime {
namespace {

using slow_path::guarded;

Klass* class_in(Slot slot) { return from_low<Klass>(static_cast<LowAddress>(slot)); }

template <typename Number>
Slot remainder_of(const Slot* arguments) {
  return to_slot<Number>(floating_remainder(from_slot<Number>(arguments[0]), from_slot<Number>(arguments[1])));
}

// For a call that may have brought an alarm of the clock nearer. The frame then leaves its code as the call returns.
void leave_if_alarm_is_near() {
  if (!options().schedule.has_clock) return;
  Thread& thread = Thread::current();
  const CompiledMethod& code = CompiledMethod::of_frame(thread.anchor.frame);
  thread.clock.settle();
  if (thread.clock.is_near_alarm(code.has_steps)) code.mark_for_deoptimization(thread.anchor.frame);
}

Slot poll_in_loop(const Slot* /*arguments*/) {
  guarded([] {
    Thread::current().poll();
    Thread::current().run_poll_actions();
  });
  leave_if_alarm_is_near();
  return 0;
}

Slot raise_fault(const Slot* arguments) {
  const auto kind = static_cast<Fault>(arguments[0]);
  auto first = static_cast<uint32_t>(arguments[1]);
  if (kind >= Fault::cast) first = low_address(Object::at(static_cast<Ref>(first))->klass());
  slow_path::raise(kind, first, static_cast<uint32_t>(arguments[2]));
  return 0;
}

Slot initialize_now(const Slot* arguments) {
  guarded([&] { initialize_class(class_in(arguments[0])); });
  return 0;
}

// Compiled code fills a new object in without marking cards, and this one may be in the old space.
Slot allocate_instance(const Slot* arguments) {
  return guarded([&] {
    const Handle object = count_allocation(vm::new_instance(class_in(arguments[0])));
    object->remember(0, object->size());
    return to_slot(object);
  });
}

Slot allocate_array(const Slot* arguments) {
  // That raises its exception without one of C++'s, which is slow.
  if (const auto length = from_slot<int32_t>(arguments[1]); length < 0)
    return slow_path::new_array(class_in(arguments[0]), length);
  return guarded([&] {
    return to_slot(count_allocation(vm::new_array(class_in(arguments[0]), from_slot<int32_t>(arguments[1]))));
  });
}

Slot allocate_arrays(const Slot* arguments) {
  return slow_path::new_multi_array(class_in(arguments[0]), static_cast<uint32_t>(arguments[1]), arguments + 2);
}

Slot lock_slowly(const Slot* arguments) {
  slow_path::lock_for(static_cast<Ref>(arguments[0]), static_cast<uint32_t>(arguments[1]), __builtin_return_address(0));
  leave_if_alarm_is_near();
  return 0;
}

// The arguments are at the Java frame. A method that opens a gate is never inlined, so that is its own.
template <void (*pass)(const Slot* frame)>
Slot pass_gate(const Slot* arguments) {
  pass(arguments);
  leave_if_alarm_is_near();
  return 0;
}

Slot pass_chosen_step(const Slot* /*arguments*/) {
  chosen_steps::pass_compiled(Thread::current());
  return 0;
}

Slot call_probe(const Slot* arguments) {
  const auto place = static_cast<ProbedPlace>(arguments[1]);
  const uint64_t position = place == ProbedPlace::unsafe ? arguments[3] : static_cast<uint32_t>(arguments[3]);
  run_probe(static_cast<ProbeKind>(arguments[0]), place,
            {static_cast<Ref>(arguments[2]), position, static_cast<uint32_t>(arguments[4])});
  return 0;
}

Slot call_probe_for_tasks(const Slot* arguments) {
  run_probe(static_cast<ProbeKind>(arguments[0]), ProbedPlace::none, {static_cast<Ref>(arguments[1])});
  leave_if_alarm_is_near();
  return 0;
}

Slot is_initialized_for_this_thread(const Slot* arguments) {
  Klass* klass = class_in(arguments[0]);
  return klass->is_initialized() || Linkage::of(klass).initializer == &Thread::current() ? 1 : 0;
}

Slot wake_next_locker(const Slot* arguments) {
  protocol::wake_successor(static_cast<Ref>(arguments[0]));
  return 0;
}

}  // namespace

const RuntimeCall poll{"poll", poll_in_loop};
const RuntimeCall raise{"raise", raise_fault};
const RuntimeCall initialize{"initialize", initialize_now};
const RuntimeCall may_use_class{"may_use_class", is_initialized_for_this_thread};
const RuntimeCall enter_gate{"enter_gate", pass_gate<gates::enter>};
const RuntimeCall leave_gate{"leave_gate", pass_gate<gates::leave>};
const RuntimeCall chosen_step{"chosen_step", pass_chosen_step};
const RuntimeCall probe{"probe", call_probe};
const RuntimeCall probe_for_tasks{"probe_for_tasks", call_probe_for_tasks};
const RuntimeCall new_instance{"new_instance", allocate_instance};
const RuntimeCall new_array{"new_array", allocate_array};
const RuntimeCall new_multi_array{"new_multi_array", allocate_arrays};
const RuntimeCall lock{"lock", lock_slowly};
const RuntimeCall wake_successor{"wake_successor", wake_next_locker};
const RuntimeCall float_remainder{"float_remainder", remainder_of<float>, true};
const RuntimeCall double_remainder{"double_remainder", remainder_of<double>, true};

// This frame is deeper than the compiled method's, so if the stack check passes here it would pass there. When the
// stack is low there must be no safepoint: the method goes on after its own check, and a collection could free its
// code.
bool poll_at_entry() {
  const bool is_low = Thread::current().is_native_stack_low();
  is_low ? guarded(check_native_stack) : slow_path::poll();
  return is_low;
}

void enter_interpreter() {
  slow_path::poll();
  Thread& thread = Thread::current();
  if (thread.pending_exception != Ref::null) return;
  const UnfailingAllocation unfailing("while a call left compiled code");
  Method& method = from_low<Method>(thread.anchor.position)->current();
  Translation& translation = Translation::of(method);
  thread.anchor.position = translation.resumable_stream().address_of(0);
  if (translation.resumable_stream().is_in_scope && BytecodeTracer::wants_next_step()) translation.start_calls_traced();
}

}  // namespace vm::opto::runtime
