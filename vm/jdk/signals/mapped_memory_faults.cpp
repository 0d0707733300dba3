// The handler throws through the interrupted access, so that an access which succeeds pays nothing. That is sound
// because the functions of builtins/unsafe_access.cpp hold no lock and have nothing to destroy.
#include "jdk/signals/mapped_memory_faults.hpp"

#include <csignal>

#include "arch/machine_state.hpp"
#include "interp/intrinsics/crypto/guarded_read.hpp"
#include "jdk/binding/boundary.hpp"
#include "object/klass.hpp"
#include "opto/compiler.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/thread.hpp"

namespace vm {
namespace {

struct sigaction earlier_action;  // Global, because the signal handler reads it.

bool is_in_unsafe_access() {
  const Thread* thread = Thread::current_or_null();
  return thread != nullptr && thread->is_running() && thread->anchor.state == FrameState::native &&
         from_low<Method>(thread->anchor.position)->holder()->name() == "jdk/internal/misc/Unsafe";
}

void on_bus_error(int number, siginfo_t* info, void* context) {
  if (info->si_code == BUS_ADRERR) intrinsic_body::abandon_guarded_read();
  // Compiled code deoptimises, and the interpreter repeats the access through the native.
  if (const uint8_t* trap = trap_for_fault(MachineState::at_signal(context).pc))
    return MachineState::resume_at(context, trap);
  if (info->si_code == BUS_ADRERR && is_in_unsafe_access()) {
    if (OutsideMemory::exists()) OutsideMemory::get().note_fault();
    throw_memory_fault();
  }
  if ((earlier_action.sa_flags & SA_SIGINFO) != 0) return earlier_action.sa_sigaction(number, info, context);
  sigaction(number, &earlier_action, nullptr);
  raise(number);
}

}  // namespace

void throw_memory_fault() { throw_new(known::InternalError, "a fault occurred in an unsafe memory access operation"); }

void catch_mapped_memory_faults() {
  struct sigaction action {};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;  // A handler that throws never gets to unblock its signal.
  sigaction(SIGBUS, &action, &earlier_action);
}

}  // namespace vm
