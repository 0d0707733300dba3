#include "runtime/continuations/virtual_threads.hpp"

#include "runtime/thread_fields.hpp"

namespace vm {

Thread* carrier_of_virtual(Ref thread) {
  const Ref object = Object::at(thread)->field<Ref>(known::virtual_thread_carrier);
  Thread* carrier = object != Ref::null ? Object::at(object)->field<Thread*>(known::thread_eetop) : nullptr;
  return carrier != nullptr && carrier->mounted == thread ? carrier : nullptr;
}

JavaStatus status_of_virtual(Ref thread) {
  using enum VirtualState;
  const auto bits = static_cast<int32_t>(state_of_virtual(thread).load()) & ~static_cast<int32_t>(suspended_bit);
  switch (static_cast<VirtualState>(bits)) {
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
