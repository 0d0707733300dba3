// Sorts the collector's roots into the kinds that HPROF and JVMTI name.
#include <algorithm>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include "jdk/threads/thread_snapshot.hpp"
#include "opto/code/compiled_method.hpp"
#include "runtime/frames.hpp"
#include "service/heap/heap_walk.hpp"

namespace vm {
namespace {

using SlotVisit = std::function<void(Ref object, int32_t slot)>;

class CellLister final : public RootVisitor {
 public:
  explicit CellLister(std::function<void(const Ref&)> list) : list_(std::move(list)) {}

  void visit(Ref& cell) override { list_(cell); }
  void keep_class(Klass* /*klass*/) override {}

 private:
  std::function<void(const Ref&)> list_;
};

// The collector sees a compiled frame as a whole. The state that deoptimisation would restore tells which of the
// inlined methods has an object, and in which slot.
void for_each_object_of_inlined(const Frame& frame, const SlotVisit& visit) {
  const opto::CompiledMethod& code = opto::CompiledMethod::of_frame(frame.return_slot);
  const opto::CodeSite& site = code.site_of(frame.return_slot);
  const auto places = std::span(code.table.places).subspan(site.first_place);
  const auto references = places.first(site.reference_count);
  size_t first = references.size();
  const opto::SiteScope* scope = site.scope;
  for (; scope != frame.inlined; scope = scope->outer()) first += scope->slot_count;
  for (int32_t slot = 0; slot < scope->slot_count; slot++) {
    const opto::ValuePlace place = places[first + slot];
    const bool is_object = place.is_constant()
                               ? code.table.constant_at(place).cell != nullptr
                               : std::ranges::count(references, place.code, &opto::ValuePlace::code) != 0;
    if (is_object) visit(static_cast<Ref>(code.table.value_at(place, frame.return_slot)), slot);
  }
}

void for_each_object_of(const Frame& frame, const SlotVisit& visit) {
  if (frame.state == FrameState::compiled) return for_each_object_of_inlined(frame, visit);
  CellLister lister(
      [&](const Ref& cell) { visit(cell, static_cast<int32_t>(reinterpret_cast<const Slot*>(&cell) - frame.slots)); });
  frame.visit_roots(lister);
}

class RootSorter final : private RootVisitor {
 public:
  explicit RootSorter(const std::function<void(const HeapRoot&)>& receiver) : receiver_(receiver) {}

  void run() {
    Heap& heap = Heap::get();
    heap.roots.globals(Strength::strong).for_each([this](Ref object) { report({Kind::jni_global, object}); });
    for (const Klass* klass : LoaderData::boot().classes()) {
      if (!klass->is_primitive()) report({Kind::system_class, class_object_of(klass)});
    }
    Thread::for_each([this](const Thread& thread) {
      if (is_visible_to_java(thread)) report_thread(thread);
    });

    // Whatever else the collector would keep.
    heap.roots.visit_strong(*this);
    report_if_new(first_pending_reference());
    LoaderData::for_each([this](const LoaderData& data) {
      if (data.is_pinned()) report_if_new(data.loader_object().ref());
    });
  }

 private:
  using Kind = HeapRoot::Kind;

  void visit(Ref& cell) override { report_if_new(cell); }
  void keep_class(Klass* klass) override {
    if (!klass->loader_data().is_pinned()) report_if_new(class_object_of(klass));
  }

  void report(const HeapRoot& root) {
    if (root.object == Ref::null) return;
    reported_.insert(root.object);
    receiver_(root);
  }

  void report_if_new(Ref object) {
    if (!reported_.contains(object)) report({Kind::other, object});
  }

  void report_thread(const Thread& thread) {
    report({Kind::thread, thread.object, &thread});
    report_frames(thread);
    for (const LockEntry& lock : thread.locks()) {
      if ((lock.flags & LockEntry::recursive) == 0) report({Kind::monitor, lock.object, &thread});
    }
    // A handle does not say which of the thread's natives has made it, so the newest frame gets them all.
    const FrameIterator newest(thread);
    const int32_t depth = newest.done() ? HeapRoot::no_frame : 0;
    for (const Ref object : std::span(thread.handles.begin(), thread.handles.top())) {
      report({Kind::jni_local, object, &thread, depth, newest->method});
    }
  }

  void report_frames(const Thread& thread) {
    int32_t depth = 0;
    std::vector<Ref> arguments;  // Of a method that has not started, so they count as its caller's operands.
    for (FrameIterator frames(StackView::whole(thread), FrameIterator::Unstarted::include); !frames.done();
         frames.next()) {
      if (!frames->has_started()) {
        for_each_object_of(*frames, [&](Ref object, int32_t) { arguments.push_back(object); });
        continue;
      }
      const Kind kind = frames->has_bci() ? Kind::java_frame : Kind::jni_local;
      const int32_t bci = frames->bci();
      const SlotVisit report_slot = [&](Ref object, int32_t slot) {
        report({kind, object, &thread, depth, frames->method, bci, slot});
      };
      for_each_object_of(*frames, report_slot);
      for (const Ref object : std::exchange(arguments, {})) report_slot(object, frames->method->code().max_locals);
      depth++;
    }
  }

  const std::function<void(const HeapRoot&)>& receiver_;
  std::unordered_set<Ref> reported_;
};

}  // namespace

void for_each_heap_root(const std::function<void(const HeapRoot&)>& visit) { RootSorter(visit).run(); }

}  // namespace vm
