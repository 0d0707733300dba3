#include "replay/play/replayed_heap.hpp"

#include <string>
#include <utility>

#include "heap/heap.hpp"
#include "heap/roots.hpp"
#include "replay/shared/run_state.hpp"
#include "runtime/runtime.hpp"

namespace vm::replay {

ReplayedHeap::ReplayedHeap(Script& script, VmEvents& events) : script_(script) {
  script.impose = [this](const Event& event) { return impose(event); };
  events.reference_constructed.listen(
      [this](Handle reference) { references_[constructed_++] = new_global_root(reference); });
  events.string_interned.listen(
      [this](Handle string) { strings_[key_of_string(string.ref())] = new_global_root(string); });
  events.allocation_fails.listen([this](const Klass& /*klass*/, int32_t /*length*/) { check_allocation_failure(); });
  events.stack_overflows.listen([this] { check_stack_overflow(); });
}

// A failure stays the next event until it has happened.
bool ReplayedHeap::impose(const Event& event) {
  Thread& thread = Thread::current();
  if (event.kind == EventKind::collection) {
    repeat_collection(event.fields());
    return true;
  }
  if (event.kind == EventKind::stack_overflows) {
    thread.set_must_overflow(true);
    return false;
  }
  Decoder fields = event.fields();
  const uint64_t length = fields.number();
  thread.allocation.give_up_room();
  thread.is_allocation_doomed = [this, length, name = std::string(fields.rest())](const Klass& klass, int32_t wanted) {
    return has_doomed_allocation_ = std::cmp_equal(wanted, length) && klass.name().view() == name;
  };
  return false;
}

void ReplayedHeap::repeat_collection(Decoder fields) {
  const auto for_each_reference = [&](const auto& visit) {
    uint64_t key = 0;
    for (uint64_t left = fields.number(); left != 0; left--) {
      const auto entry = references_.find(key += fields.signed_number());
      if (entry == references_.end())
        script_.diverge("a collection in the recording names a Reference that was never made");
      visit(entry);
    }
  };
  for_each_reference([](Roots::iterator entry) { add_pending_reference(*entry->second); });
  for_each_reference([&](Roots::iterator entry) { delete_global_root(references_.extract(entry).mapped()); });
  while (!fields.is_done()) {
    const Roots::node_type entry = strings_.extract(fields.number());
    if (entry.empty()) continue;
    Runtime::get().strings.remove(*entry.mapped());
    delete_global_root(entry.mapped());
  }
  Runtime::get().pending_references.after_collection();
}

void ReplayedHeap::check_allocation_failure() {
  if (!std::exchange(has_doomed_allocation_, false))
    script_.stop("its heap is full, where the recorded run's was not", "Pass a larger -Xmx.");
  Thread::current().is_allocation_doomed = nullptr;
  script_.take(EventKind::allocation_fails);
}

void ReplayedHeap::check_stack_overflow() {
  Thread& thread = Thread::current();
  if (!thread.must_overflow())
    script_.stop("its stack is full, where the recorded run's was not", "Pass a larger -Xss.");
  thread.set_must_overflow(false);
  script_.take(EventKind::stack_overflows);
}

}  // namespace vm::replay
