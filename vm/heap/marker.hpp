#pragma once

#include <cstddef>
#include <cstdint>

#include "heap/found_references.hpp"
#include "heap/live_map.hpp"
#include "heap/work_stack.hpp"
#include "object/klass.hpp"

namespace vm {

// One worker of a full collection's marking, and a tracer for SharedWork.
class alignas(unshared_alignment) Marker {
 public:
  // The low half is an object. If the high half is 0, that may not be marked yet. Otherwise it is a long array, and the
  // task is a run of its *slices*: the high half is twice the first one's number plus their count, a power of two.
  using Task = uint64_t;

  explicit Marker(LiveMap& live) : live_(live) {}

  // The object is marked by a later run().
  void reach(Ref object) {
    if (object != Ref::null && !live_.is_live(object)) stack.push(static_cast<Task>(object));
  }
  void keep(LoaderData& data);

  bool run(size_t effort, bool is_alone);
  static bool has_common_work() { return false; }

  WorkStack<Task> stack;
  FoundReferences references;
  size_t marked_bytes = 0;

 private:
  void mark(Ref ref, LiveMap::Writer& writer);
  void scan_special(Object* object, const Klass* klass);
  void scan_slices(Object* array, uint32_t run);
  void push_slices(Object* array, uint32_t run);
  void keep_class(const Klass* klass);

  LiveMap& live_;
};

}  // namespace vm
