#pragma once

#include <jvmti.h>

#include "object/klass.hpp"
#include "service/heap/heap_walk.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/heap/tag_table.hpp"

// The two ways in which an agent asks about the heap. These run while the world is stopped, and the thread stays
// running in the agent's callbacks.
namespace vm::jvmti {

// The arguments of FollowReferences and IterateThroughHeap.
struct HeapQuery {
  TagTable& tags;
  jint filter;
  const Klass* klass;  // Null for any.
  jvmtiHeapCallbacks callbacks;
  void* user_data;
};

// A null `start` stands for the roots.
void follow_references(const HeapQuery& query, Ref start);
void iterate_through_heap(const HeapQuery& query);

// The functions of JVMTI 1.0. Any of the three callbacks may be null.
struct ReachabilityQuery {
  TagTable& tags;
  jvmtiHeapRootCallback on_root;
  jvmtiStackReferenceCallback on_stack_root;
  jvmtiObjectReferenceCallback on_reference;
  void* user_data;
};

void iterate_over_reachable(const ReachabilityQuery& query, Ref start);
// Those of subclasses too.
void iterate_over_instances(TagTable& tags, const Klass& klass, jvmtiHeapObjectFilter filter,
                            jvmtiHeapObjectCallback callback, void* user_data);

// What the callbacks of both are told.
inline jlong class_tag_of(TagTable& tags, Ref object) { return tags.get(Object::at(object)->klass()->mirror().ref()); }
inline jmethodID method_id_of(const HeapRoot& root) {
  return root.method != nullptr ? id_of_body(*root.method) : nullptr;
}
inline jlong size_in_bytes(Ref object) { return static_cast<jlong>(Object::at(object)->size()); }

}  // namespace vm::jvmti
