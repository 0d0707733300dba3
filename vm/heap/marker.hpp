#pragma once

#include <cstddef>
#include <cstdint>

#include "heap/found_references.hpp"
#include "heap/live_map.hpp"
#include "heap/work_stack.hpp"
#include "object/klass.hpp"

namespace vm {

// One worker of a full collection's marking, and a tracer for SharedWork.
class Marker {
 public:
  // An object that may not be marked yet, or some *slices* of a long array that is.
  struct Task {
    Ref object;
    uint32_t slices;  // 0 for an object. For a run of slices, twice the first plus their count, a power of two.
  };

  explicit Marker(LiveMap& live) : live_(live) {}

  // The object is marked by a later run().
  void reach(Ref object) {
    if (object != Ref::null && !live_.is_live(object)) stack.push({object, 0});
  }
  void keep(LoaderData& data);

  bool run(size_t effort, bool is_alone);
  static bool has_common_work() { return false; }

  WorkStack<Task> stack;
  FoundReferences references;
  size_t marked_bytes = 0;

 private:
  template <bool is_alone>
  bool run(size_t effort);
  template <bool is_alone>
  void mark(Ref ref);
  void scan_special(Object* object, const Klass* klass);
  void scan_slices(Task task);
  void keep_class(const Klass* klass);

  LiveMap& live_;
  size_t effort_ = 0;  // In this spell.
};

}  // namespace vm
