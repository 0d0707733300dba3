#include "debug/values/owned_locks.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "debug/values/loaded_classes.hpp"
#include "debug/values/peek.hpp"
#include "heap/object_references.hpp"

namespace vm::debugger {
namespace {

// Breadth first.
class NearbyObjects {
 public:
  void add(Ref object) {
    if (object != Ref::null && found_.size() < most_objects && seen_.insert(object).second) found_.push_back(object);
  }

  const std::vector<Ref>& search() {
    const size_t starts = found_.size();
    for (size_t i = 0; i < found_.size() && found_.size() < most_objects; i++) {
      Object* object = Object::at(found_[i]);
      const Klass* klass = object->klass();
      if (klass->shape == Shape::reference_array) {
        const int32_t count = std::min(object->length(), most_elements);
        std::for_each_n(object->elements<Ref>(), count, [&](Ref element) { add(element); });
      } else if (i < starts || !klass->is_library_state) {
        // Class loaders, modules and their like lead to everything.
        for_each_strong_reference(object, klass, [&](Ref field) { add(field); });
      }
    }
    return found_;
  }

 private:
  static constexpr size_t most_objects = 50'000;
  static constexpr int32_t most_elements = 1024;

  std::vector<Ref> found_;
  std::unordered_set<Ref> seen_;
};

void add_starts_of_lock_search(const StoppedRun& run, NearbyObjects& objects) {
  for (const auto& [number, thread] : run.threads)
    objects.add(Peek(thread->object()).as("java/lang/Thread")["parkBlocker"].ref());
  for (const auto& [number, thread] : run.threads) {
    for (FrameIterator frame(thread->stack()); !frame.done(); frame.next()) {
      if (!has_values(*frame)) continue;
      for (const TypedValue& local : values_of(*frame).locals) objects.add(Peek(local).ref());
    }
  }
  for_each_loaded_class([&](Klass& klass) {
    if (!klass.is_from_jdk() && klass.static_reference_count() != 0) objects.add(klass.mirror().ref());
  });
}

}  // namespace

std::vector<OwnableLock> find_ownable_locks(const StoppedRun& run) {
  NearbyObjects objects;
  add_starts_of_lock_search(run, objects);
  std::vector<OwnableLock> locks;
  std::unordered_map<Ref, Ref> around;
  for (const Ref found : objects.search()) {
    const Peek object(found);
    if (const Peek synchronizer = object.as("java/util/concurrent/locks/AbstractOwnableSynchronizer"))
      locks.push_back({found, found, synchronizer["exclusiveOwnerThread"].ref()});
    for (const char* name :
         {"java/util/concurrent/locks/ReentrantLock", "java/util/concurrent/locks/ReentrantReadWriteLock"}) {
      if (const Peek lock = object.as(name)) around[lock["sync"].ref()] = found;
    }
  }
  for (OwnableLock& each : locks) {
    if (const auto found = around.find(each.synchronizer); found != around.end()) each.lock = found->second;
  }
  return locks;
}

}  // namespace vm::debugger
