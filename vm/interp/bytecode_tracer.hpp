#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "interp/choice.hpp"
#include "interp/trail.hpp"
#include "object/method.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/frames.hpp"

namespace vm {

class Stream;

// One bytecode, about to run.
struct Step {
  uint64_t number;  // From 1, over all threads.
  uint32_t thread;  // From 1, in the order of their first steps.
  uint32_t bci;
  const Frame& frame;  // Every value is in its slot, unless the step was chosen and the frame is compiled.

  Method& method() const { return *frame.method; }
  Instruction instruction() const { return frame.method->code().at(bci); }
};

// An exception has reached a frame in scope: thrown in it or by a callee outside the scope, or caught there.
struct ExceptionEvent {
  enum class Kind { thrown, caught };

  Kind kind;
  Ref exception;
  Step place;  // The number is the latest step's. The bci is that of the instruction that threw, or of the handler.
};

// Comes for a method whose Choice asks for it. Each call is ended by one return or one unwinding.
struct FrameEvent {
  enum class Kind {
    call,        // Just before the method's first step, which is the place.
    return_,     // Just after the closure has had the step of the return, and before that runs.
    allocation,  // Before the frame's next bytecode, with the object on the stack. The place is the step that made it.
    // These have an exception, and a place as in an ExceptionEvent.
    thrown,  // In each frame that it is in or reaches.
    caught,
    unwinding,  // It takes the frame off the stack.
  };

  Kind kind;
  Step place;
  Ref exception = Ref::null;
};

// Steps that one thread has taken, in their order.
struct Runs {
  std::span<const TrailEntry> entries;
  uint64_t first_step;
  uint32_t thread_number;  // As Step::thread, or 0 if the thread has taken no step yet.
  const Slot* stack_base;  // As in the StackView of its frames.
  const Slot* gate_frame;  // Of the frame that opened the thread's gate, or null.
  uint64_t step_count;
};

enum class TrailDetail : uint8_t {
  none,
  steps,
  callers,  // Also a run of no bytecodes for each other frame, before any run of its callees.
};

// Sees the steps of the methods in scope.
class BytecodeClosure {
 public:
  virtual ~BytecodeClosure() = default;

  // Steps before this one are only counted, at full speed. It may move only in trace() and trace_exception(), or
  // before ask_closure_again().
  virtual uint64_t next_wanted_step() const { return 1; }
  // Calls come one at a time, in the order of their numbers, on the thread that takes the step. It is running, so this
  // may read the heap, but must not allocate there, call Java or wait for another thread.
  virtual void trace(const Step& step) = 0;

  // The answer never changes. If so, trace() also gets the steps that choose() names, whatever step is wanted next. All
  // other code stays folded or compiled.
  virtual bool makes_choice() const { return false; }
  // For a method in scope. Any thread may ask, during any other call, and the answer never changes.
  virtual Choice choose(const Method& /*method*/) { return {}; }
  // By the same rules as steps.
  virtual void trace_event(const FrameEvent& /*event*/) {}

  // The answer never changes. Exceptions come if the closure has seen the latest step, and by the same rules as steps.
  virtual bool wants_exceptions() const { return false; }
  virtual void trace_exception(const ExceptionEvent& /*event*/) {}

  // The answer never changes. Runs come for every step, wanted or not, some time after it and on any thread, but before
  // a later step is traced or a collection begins. Compiled code runs meanwhile, so there are no values.
  virtual TrailDetail wanted_runs() const { return TrailDetail::none; }
  virtual void trace_runs(const Runs& /*runs*/) {}
  // A closure that needs only how often each run is taken may get count_run() in place of trace_runs(), which is
  // several times faster. That comes before the run's class is unloaded, and from deliver_run_counts(). `times` may be
  // negative.
  virtual bool needs_order_of_runs() const { return true; }
  virtual void count_run(const StepRun& /*run*/, int64_t /*times*/) {}
};

// Numbers the steps and passes them to a closure. A product build has none.
class BytecodeTracer {
 public:
  using Scope = std::function<bool(const Method&)>;
  using ClosureMaker = std::unique_ptr<BytecodeClosure> (*)();

  // These three come before a method that is to be traced first runs, while no Java code does. They need a run with a
  // clock. The closure is never destroyed.
  static void set_closure(BytecodeClosure* closure);
  static void set_scope(Scope scope);  // By default, the application's methods.
  // A thread's steps count only while such a method is on its stack, and not in an UncountedScope above it.
  // interp/costs/gates.hpp extends that to the threads that it hands work to.
  static void set_gate(Scope opens_gate);

  static BytecodeClosure* closure();
  // The default printer, which --trace runs. The trace layer registers the maker of its BytecodePrinter. The tracer
  // calls that when the printer is first asked for, because making it opens the trace's file.
  static void set_std_closure(ClosureMaker make);
  static BytecodeClosure* std_closure();
  static bool is_in_scope(const Method& method);
  // Whether the closure makes one. interp/chosen_steps.hpp has the rest.
  static bool has_choice();
  static TrailDetail trail_detail();
  static bool counts_runs();
  static bool notes_runs() { return counts_runs() || trail_detail() != TrailDetail::none; }
  // Whether code that has steps must test the countdown's low half too.
  static bool needs_test_of_steps();
  // Only a hint, since it takes no lock.
  static bool wants_next_step();
  static bool has_gate();
  static bool opens_gate(const Method& method);

  // From any thread. Runs `action` with the number of steps so far while no closure runs, unless the trace is finished.
  static void between_steps(const std::function<void(uint64_t steps)>& action);
  // The same, and no closure runs afterwards.
  static void finish(const std::function<void(uint64_t steps)>& last_words);
  // For a crash: holds up every further step. Waits only briefly for one that has begun, which may be the one that
  // crashed. False if the trace is finished.
  static bool seize();

  // For a closure: what the steps so far have allocated, in a run with a report.
  static AllocationCounts allocations();
  // For a closure, as the run ends.
  static void deliver_run_counts();

  struct Count {
    uint64_t steps;          // Before the bytecode that the thread is at.
    bool is_thread_counted;  // Whether its bytecodes in scope are steps just now.
  };
  // For the current thread, between two bytecodes.
  static Count count_so_far(Thread& thread);
  // For the thread that has the turn, outside any call of the closure: next_wanted_step() has changed.
  static void ask_closure_again(Thread& thread);

  // For the tiers, which have anchored the frame.
  // Before a single step: takes the thread's trail, and sets its clock's next pause.
  static void pause(Thread& thread);
  // Counts a single step of a method in scope, and shows it if it is wanted.
  static void take_step(Thread& thread, const Stream& stream);
  // The top frame leaves its run for an exception. The anchor must move before the clock is read again.
  static void abandon_run(Thread& thread);
  // Takes that part of a run off the counts, since the frame will not finish it.
  static void take_back(const Thread& thread, Method& method, RestOfRun rest);
  static bool traces_exceptions();  // Just now.
  static void trace_exception(ExceptionEvent::Kind kind, Ref exception);
  // The exception has reached a handler or C++. Until then it is shown as thrown only once.
  static void end_throw(const Thread& thread);

  // For the VM's events.
  static void begin_turn();
  static void begin_java_call();
  static void take_all_trails();
};

}  // namespace vm
