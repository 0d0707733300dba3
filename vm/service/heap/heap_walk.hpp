#pragma once

#include <cstdint>
#include <functional>

#include "heap/stopped_heap.hpp"
#include "object/klass.hpp"
#include "runtime/thread.hpp"

// The heap as tools see it. heap/stopped_heap.hpp has its objects, and this file the rest.
namespace vm {

// Calls `walk` while the world is stopped, with `live_only` straight after a full collection. All other functions here
// are for that time.
void with_stopped_heap(bool live_only, const std::function<void()>& walk);

// Those that have a Class object, but not `int` and its like.
void for_each_loaded_class(const std::function<void(Klass*)>& visit);
// The class of a Class object. Null for `int.class` and its like, and for any other object.
Klass* class_described_by(Object* object);
inline Ref class_object_of(const Klass* klass) {
  return klass != nullptr && klass->has_mirror() ? klass->mirror().ref() : Ref::null;
}

// The value of a primitive field is the first bytes of the result. The holder of a static is its Class object.
uint64_t primitive_bits(Object* holder, const Field& field);

// What a class refers to besides its supertypes and its statics. An array has its element's.
struct ClassContext {
  explicit ClassContext(Klass* klass);

  Ref loader;
  Ref signers;
  Ref protection_domain;
};

// What the classes of a LoaderData keep alive from outside the heap, such as their resolved constants and call sites.
// It leaves out their own Class objects and their loader.
void for_each_linked_object(LoaderData& data, const std::function<void(Ref)>& visit);

struct HeapRoot {
  enum class Kind : uint8_t { jni_global, system_class, thread, java_frame, jni_local, monitor, other };
  static constexpr int32_t no_frame = -1;

  bool is_on_stack() const { return kind == Kind::java_frame || kind == Kind::jni_local; }

  Kind kind;
  Ref object;                      // Not null.
  const Thread* thread = nullptr;  // For all from `thread` to `monitor`. It is visible to Java.
  // The rest is for one on a stack. The depth counts as FrameIterator does, from 0 for the newest frame.
  int32_t depth = no_frame;
  Method* method = nullptr;
  int32_t bci = 0;
  int32_t slot = 0;  // The operand stack follows the locals.
};

// An object may be several roots. The boot loader's linked objects are not among them.
void for_each_heap_root(const std::function<void(const HeapRoot&)>& visit);

}  // namespace vm
