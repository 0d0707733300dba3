#include "runtime/reserved_stack.hpp"

#include "runtime/exceptions.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

// The search is bounded, since an ordinary overflow pays for all of it.
bool is_in_critical_method() {
  constexpr int most_frames = 256;
  FrameIterator frame;
  for (int i = 0; i < most_frames && !frame.done(); i++, frame.next()) {
    if (frame->method->may_use_reserved_stack()) return true;
  }
  return false;
}

}  // namespace

void check_java_stack(const Slot* frame) {
  if (Thread::current().must_overflow()) throw_stack_overflow();
  const auto address = reinterpret_cast<uintptr_t>(frame);
  const uintptr_t limit = Thread::current().stack_limit();
  if (address < limit) return;
  if (address >= limit + Thread::reserved_stack || !is_in_critical_method()) throw_stack_overflow();
}

void check_native_stack() {
  const Thread& thread = Thread::current();
  if (!thread.is_native_stack_low()) return;
  if (thread.is_native_stack_low(Thread::reserved_stack) || !is_in_critical_method()) throw_stack_overflow();
}

}  // namespace vm
