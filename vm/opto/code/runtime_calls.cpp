#include "opto/code/runtime_calls.hpp"

#include <cmath>

#include "interp/protocol/locks.hpp"
#include "interp/slow_paths.hpp"
#include "runtime/objects.hpp"
#include "runtime/reserved_stack.hpp"

namespace vm::opto::runtime {
namespace {

using slow_path::guarded;

Klass* class_in(Slot slot) { return from_low<Klass>(static_cast<LowAddress>(slot)); }

template <typename Number>
Slot remainder_of(const Slot* arguments) {
  return to_slot<Number>(std::fmod(from_slot<Number>(arguments[0]), from_slot<Number>(arguments[1])));
}

Slot poll_in_loop(const Slot* /*arguments*/) {
  guarded([] {
    Thread::current().poll();
    Thread::current().run_poll_actions();
  });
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
    const Handle object = vm::new_instance(class_in(arguments[0]));
    object->remember(0, object->size());
    return to_slot(object);
  });
}

Slot allocate_array(const Slot* arguments) {
  return slow_path::new_array(class_in(arguments[0]), from_slot<int32_t>(arguments[1]));
}

Slot allocate_arrays(const Slot* arguments) {
  return slow_path::new_multi_array(class_in(arguments[0]), static_cast<uint32_t>(arguments[1]), arguments + 2);
}

Slot lock_slowly(const Slot* arguments) {
  slow_path::lock(static_cast<Ref>(arguments[0]), static_cast<uint32_t>(arguments[1]));
  return 0;
}

Slot wake_next_locker(const Slot* arguments) {
  protocol::wake_successor(static_cast<Ref>(arguments[0]));
  return 0;
}

}  // namespace

const RuntimeCall poll{"poll", poll_in_loop};
const RuntimeCall raise{"raise", raise_fault};
const RuntimeCall initialize{"initialize", initialize_now};
const RuntimeCall new_instance{"new_instance", allocate_instance};
const RuntimeCall new_array{"new_array", allocate_array};
const RuntimeCall new_multi_array{"new_multi_array", allocate_arrays};
const RuntimeCall lock{"lock", lock_slowly};
const RuntimeCall wake_successor{"wake_successor", wake_next_locker};
const RuntimeCall float_remainder{"float_remainder", remainder_of<float>};
const RuntimeCall double_remainder{"double_remainder", remainder_of<double>};

// This frame is deeper than the compiled method's, so if the stack check passes here it would pass there. When the
// stack is low there must be no safepoint: the method goes on after its own check, and a collection could free its
// code.
bool poll_at_entry() {
  const bool is_low = Thread::current().is_native_stack_low();
  is_low ? guarded(check_native_stack) : slow_path::poll();
  return is_low;
}

}  // namespace vm::opto::runtime
