#pragma once

#include <cstdint>
#include <functional>

#include "interp/costs/items.hpp"
#include "runtime/thread.hpp"

// Opens and closes the gates of --trace-within and Cost.of, and follows the work that they hand to other threads. Each
// function is about the current thread, and needs a run with a gate.
namespace vm {

class StepAccount;
class VmEvents;
struct Gate;

namespace gates {

void listen_to(VmEvents& events);

// For the tiers, which have anchored the frame.
void enter(const Slot* frame);
// Closes the gate if this frame or a newer one opened it. It may be called in any run.
void leave(const Slot* frame);

// Before a method first runs. Lets the application's static initialisers take only so many steps.
void limit_initializers(uint64_t for_counted_code, uint64_t for_other_code,
                        std::function<void(uint64_t steps, uint64_t limit)> stop);

// From a native method. Opens a gate while `body` runs, and returns its steps less its refunds. Those are
// also added to `items`, if it is given and the Itemizer has begun.
uint64_t cost_of(const std::function<void()>& body, Items* items = nullptr);
void refund(uint64_t steps);

// For the Itemizer, as a closure.
void itemize(uint32_t method, Item step);
// For an object that no `new`, `newarray` or `anewarray` has made. It may be called in any run.
void itemize_allocation(size_t size);

// For probes. A thread that takes a task from a queue is charged to the gate that put it there.
void hand_over(Ref task);
void take_over(Ref task);
void end_task();
// The carrier has taken the task that starts or wakes a virtual thread, and is about to run that. Needs the ledger's
// lock.
void pass_to_virtual(StepAccount& carrier, Gate& gate, bool is_start);

}  // namespace gates
}  // namespace vm
