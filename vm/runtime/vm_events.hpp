#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "object/field.hpp"
#include "object/handle.hpp"
#include "object/method.hpp"

namespace vm {

class Thread;
struct ContinuationEntry;

// One kind of event. Listeners are added during the boot, before a second thread runs, and are called in that order
// on the thread that posts.
template <typename... Arguments>
class Topic {
 public:
  void listen(std::function<void(Arguments...)> listener) { listeners_.push_back(std::move(listener)); }

  void post(Arguments... arguments) const {
    for (const auto& listener : listeners_) listener(arguments...);
  }

 private:
  std::vector<std::function<void(Arguments...)>> listeners_;
};

// Why a thread may be about to lose its turn.
enum class Leaving : uint8_t {
  stays,  // After one of the next two, whether or not it has lost the turn meanwhile.
  is_preempted,
  yields,
  waits,
  ends,
};

// What happens in a run, for the layers above the one in which it happens.
class VmEvents {
 public:
  // Posts program_found, the first time.
  void note_program_found() {
    if (!has_found_program() && !has_found_program_.exchange(true)) program_found.post();
  }
  bool has_found_program() const { return has_found_program_.load(std::memory_order_relaxed); }

  // The launcher has got as far as a program, so output files may be created.
  Topic<> program_found;
  // This thread starts and stops loading, linking or initialising for the code that it runs. Pairs nest.
  // A listener that acts on the first sets the flag, and only then is the second posted.
  Topic<bool&> vm_work_begins;
  Topic<> vm_work_ends;
  // Within that work, for a static initialiser of the application. It ends in the same way.
  Topic<bool&> application_initializer_begins;
  // This thread is about to start that one, or to unpark or notify it. A listener must not block.
  Topic<Thread&> thread_starts;
  Topic<Thread&> thread_is_woken;
  // This thread has become the continuation's: before its first frame, or with its frames thawed. Then it gives the
  // continuation up: with its frames frozen but still in place, or after its last. A listener must not reach a
  // safepoint.
  Topic<ContinuationEntry&> continuation_enters;
  Topic<ContinuationEntry&> continuation_resumes;
  Topic<ContinuationEntry&> continuation_leaves;
  Topic<ContinuationEntry&> continuation_ends;
  // This thread returns from a park or a wait.
  Topic<> wait_ends;
  // In a run whose threads take turns: this one has been given the turn.
  Topic<> turn_begins;
  Topic<Leaving> turn_ends;
  // This thread is at the single step for which StepClock::mark_after() was called.
  Topic<> mark_reached;
  // Every thread waits for another, with no deadline. A listener sets the flag to be told again in a while.
  Topic<bool&> all_threads_wait;
  // This thread has stopped the world for a collection, and nothing has moved yet.
  Topic<> collection_begins;
  // This thread is about to call Java code from C++, in a run with a clock.
  Topic<> java_call_begins;
  // A JNI method is about to get this invoker. A listener may put another in its place.
  Topic<const Method&, NativeInvoker&> native_bound;
  // In a run that is recorded or replayed, around each call of a JNI method.
  Topic<> native_call_begins;
  Topic<const Method&> native_call_ends;
  // Native code, or the VM in the program's name, may be about to write to standard output.
  Topic<> before_program_output;

  // For agents. Unless it says otherwise, a listener may run Java code, and must not throw.
  Topic<Klass&> class_defined;
  Topic<Klass&> class_linked;
  Topic<Klass&> class_redefined;  // While the world is stopped.
  Topic<> java_thread_runs;       // Its Thread object is complete, and it has run none of its own code.
  Topic<> java_thread_ends;
  Topic<> continuation_runs;          // After continuation_resumes.
  Topic<Thread&> thread_interrupted;  // A listener must not block.
  Topic<Handle> lock_contended;
  Topic<Handle> contended_lock_taken;
  Topic<Handle, int64_t> object_wait_begins;     // With its limit in milliseconds.
  Topic<Handle, bool> object_wait_ends;          // True if the time ran out.
  Topic<Method&, void*&> native_function_found;  // A listener may put another in its place.
  // JNI is about to read the field, or to write the value. The object is null for a static.
  Topic<const Field&, Handle, const Value*> jni_field_accessed;
  Topic<> dump_requested;  // By SIGQUIT.
  Topic<> vm_shuts_down;   // In DestroyJavaVM or Runtime.halt, after the shutdown hooks.

  // The VM's own choices, which a recording holds. The first is posted only in such a run.
  Topic<Handle> reference_constructed;
  Topic<Handle> string_interned;
  Topic<const Klass&, int32_t> allocation_fails;  // With an array's length.
  Topic<> stack_overflows;

  Topic<> uncaught_exception;
  Topic<> uncaught_exception_handled;  // The thread's handler has returned.
  Topic<const char*> out_of_memory;    // With the error's message, before it is thrown. A listener must not throw.
  Topic<> shutdown_signal_arrived;     // From a signal handler.
  Topic<int> signal_delivered;         // To Java code.

  // Why the run will end. Without one of these five, its threads have returned.
  Topic<int> exit_called;
  Topic<int> deadlocked;
  Topic<int> replay_stopped;  // Its recording ends early, or does not fit.
  Topic<> start_failed;
  Topic<> output_failed;
  // The process is about to end. It may be posted more than once.
  Topic<> run_ends;
  // The process ends at once, with that status, and no exit handler will run.
  Topic<int> process_is_left;
  // In place of those, from the handler of a fatal signal.
  Topic<> crashed;

 private:
  std::atomic<bool> has_found_program_ = false;
};

VmEvents& vm_events();

}  // namespace vm
