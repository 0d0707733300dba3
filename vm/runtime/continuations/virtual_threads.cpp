#include "runtime/continuations/virtual_threads.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "runtime/thread_fields.hpp"

namespace vm {
namespace {

// The numbers have changed between updates, so they are read from the class.
struct StateNumbers {
  static const StateNumbers& get() {
    static const StateNumbers numbers;
    return numbers;
  }

  static int32_t constant(const char* name) {
    const Field* field = known::VirtualThread->find_field(Symbol::of(name));
    return field != nullptr ? known::VirtualThread->mirror().get<int32_t>(field->offset) : -1;
  }

  int32_t of(VirtualState state) const { return by_state.at(static_cast<size_t>(state)); }

  std::array<int32_t, static_cast<size_t>(VirtualState::other)> by_state{
      constant("NEW"),       constant("RUNNING"),      constant("TERMINATED"),   constant("PARKED"),
      constant("PINNED"),    constant("TIMED_PARKED"), constant("TIMED_PINNED"), constant("BLOCKING"),
      constant("BLOCKED"),   constant("WAITING"),      constant("WAIT"),         constant("TIMED_WAITING"),
      constant("TIMED_WAIT")};
  int32_t being_read = std::max(constant("SUSPENDED"), 0);  // A bit beside any of those.
};

std::atomic_ref<int32_t> state_field_of(Ref thread) {
  return std::atomic_ref(Object::at(thread)->field<int32_t>(known::virtual_thread_state));
}

}  // namespace

VirtualState state_of_virtual(Ref thread) {
  const StateNumbers& numbers = StateNumbers::get();
  const auto* found = std::ranges::find(numbers.by_state, state_field_of(thread) & ~numbers.being_read);
  return static_cast<VirtualState>(found - numbers.by_state.begin());
}

void set_state_of_virtual(Ref thread, VirtualState state) { state_field_of(thread) = StateNumbers::get().of(state); }

void change_state_of_virtual(Ref thread, VirtualState from, VirtualState to) {
  int32_t expected = StateNumbers::get().of(from);
  state_field_of(thread).compare_exchange_strong(expected, StateNumbers::get().of(to));
}

Thread* carrier_of_virtual(Ref thread) {
  const Ref object = Object::at(thread)->field<Ref>(known::virtual_thread_carrier);
  Thread* carrier = object != Ref::null ? Object::at(object)->field<Thread*>(known::thread_eetop) : nullptr;
  return carrier != nullptr && carrier->mounted == thread ? carrier : nullptr;
}

JavaStatus status_of_virtual(Ref thread) {
  using enum VirtualState;
  switch (state_of_virtual(thread)) {
    case unstarted: return JavaStatus{};
    case parked:
    case pinned: return JavaStatus::parked;
    case timed_parked:
    case timed_pinned: return JavaStatus::timed_parked;
    case blocking:
    case blocked: return JavaStatus::blocked;
    case wait: return JavaStatus::waiting;
    case timed_wait: return JavaStatus::timed_waiting;
    case terminated: return JavaStatus::terminated;
    default: break;
  }
  const HandleScope scope;
  const Handle carrier(Object::at(thread)->field<Ref>(known::virtual_thread_carrier));
  return carrier ? thread_fields(carrier).get<JavaStatus>(*known::thread_status) : JavaStatus::runnable;
}

}  // namespace vm
