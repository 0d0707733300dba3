#pragma once

#include <deque>

#include "heap/heap.hpp"
#include "object/sample_classes.hpp"

namespace vm::test {

// The heap alone: the test is its one mutator, and its one source of roots.
class SmallHeap : public SampleClasses, Mutators, RootSource {
 public:
  SmallHeap() {
    heap.mutators = this;
    heap.roots.add(*this);
    handles_.make_current();
    ClassBuilder builder;
    builder.fields = {{"referent", "LNode;"}, {"next", "LNode;"}, {"discovered", "LNode;"}};
    Klass* reference = define("java/lang/ref/Reference", object, builder);
    weak_reference = define("java/lang/ref/WeakReference", reference);
    builder.fields = {{"clock", "J", AccessFlags::static_}, {"timestamp", "J"}};
    soft_reference = define("java/lang/ref/SoftReference", reference, builder);
  }

  // With `workers`, it verifies the heap at each collection, and shares even the least work among that many.
  static SmallHeap& emptied(int32_t workers = 0) {
    static auto* const made = new SmallHeap();
    made->settings.options.gc_threads = workers;
    made->settings.options.gc_stress = workers != 0 ? UINT32_MAX : 0;
    made->settings.options.schedule.has_clock = false;
    made->strong.clear();
    made->weak.clear();
    take_pending_references();
    collect_garbage();
    return *made;
  }

  // Null if the heap is full.
  Ref make(Klass* klass) { return make(klass, klass->instance_size); }
  Ref make(Klass* klass, size_t size) {
    Object* made = allocate(buffer, size);
    if (made == nullptr) return Ref::null;
    made->field<LowAddress>(Object::klass_offset) = low_address(klass);
    return made->ref();
  }
  Ref make_array(Klass* klass, int32_t length) {
    const Ref made = make(klass, klass->array_size(length));
    if (made != Ref::null) Object::at(made)->field<int32_t>(Object::length_offset) = length;
    return made;
  }
  Ref make_node(int32_t number) {
    const Ref made = make(node);
    value_of(made) = number;
    return made;
  }
  int32_t& value_of(Ref ref) { return Object::at(ref)->field<int32_t>(offset_of(node, "value")); }
  Ref left_of(Ref ref) { return Object::at(ref)->field<Ref>(offset_of(node, "left")); }
  void set_left(Ref ref, Ref left) { Object::at(ref)->store_ref(offset_of(node, "left"), left); }

  void collect_young() {
    for (const uint64_t before = collections; collections == before;) make_array(bytes, 4000);
  }

  Heap heap;
  Klass* weak_reference;
  Klass* soft_reference;
  Klass* bytes = array_of(Klass::create_primitive(BasicType::byte));
  Klass* objects = array_of(object);
  AllocationBuffer buffer;
  std::deque<Ref> strong;
  std::deque<Ref> weak;
  uint64_t collections = 0;
  bool were_old_roots_wanted = false;

 private:
  bool stop_to_collect(std::chrono::milliseconds, const std::function<void()>& collect) override {
    collect();
    return true;
  }
  void for_each_allocation_buffer(const std::function<void(AllocationBuffer&)>& visit) override { visit(buffer); }

  void visit_strong_roots(RootVisitor& visitor) override {
    were_old_roots_wanted = visitor.wants_old();
    for (Ref& cell : strong) visitor.visit(cell);
  }
  void update_weak_roots(bool, const WeakUpdate& update) override {
    for (Ref& cell : weak) {
      if (cell != Ref::null) update(cell);
    }
  }
  void after_collection() override { collections++; }

  HandleArea handles_;
};

}  // namespace vm::test
