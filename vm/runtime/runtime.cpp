#include "runtime/runtime.hpp"

#include <tuple>

#include "runtime/turns/turns.hpp"

namespace vm {

Runtime::Runtime(Heap& heap) {
  heap.mutators = this;
  heap.roots.add(threads);
  heap.roots.add(monitors);
  heap.roots.add(strings);
  heap.roots.add(pending_references);
  heap.roots.add(exception_caches);
  if (options().schedule.takes_turns() && !options().recording.is_replayed)
    turns = std::make_unique<Turns>(options().schedule);
}

// Only a start that fails comes here. The scheduler's thread never ends, so what it waits on must stay.
Runtime::~Runtime() { std::ignore = turns.release(); }

bool Runtime::stop_to_collect(std::chrono::milliseconds patience, const std::function<void()>& collect) {
  return critical_regions.stop_the_world_outside(patience, [&] {
    events.collection_begins.post();
    collect();
  });
}

void Runtime::for_each_allocation_buffer(const std::function<void(AllocationBuffer&)>& visit) {
  Thread::for_each([&](Thread& thread) { visit(thread.allocation); });
}

VmEvents& vm_events() { return Runtime::get().events; }

}  // namespace vm
