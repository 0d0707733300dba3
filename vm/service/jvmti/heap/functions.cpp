// JVMTI: tags, and the walks over the heap.
#include "service/jvmti/heap/functions.hpp"

#include <unordered_set>
#include <vector>

#include "base/immortal.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/heap/freed_tags.hpp"
#include "service/jvmti/heap/heap_callbacks.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

struct TagsAsRoots final : RootSource {
  void update_weak_roots(bool young_only, const WeakUpdate& update) override {
    Registry::get().for_each([&](Environment& environment) {
      if (auto* tags = environment.tags.find<TagTable>()) {
        tags->update(young_only, update, [&](jlong tag) { note_freed_tag(environment, tag); });
      }
    });
  }
  void after_collection() override { wake_sender_of_freed_tags(); }
};

TagTable& tags_of(Environment& environment) { return environment.tags.get<TagTable>(); }

void get_tag(Environment& environment, Handle object, jlong& tag) { tag = tags_of(environment).get(object.ref()); }

void set_tag(Environment& environment, Handle object, jlong tag) { tags_of(environment).set(object.ref(), tag); }

void get_objects_with_tags(Environment& environment, jint tag_count, const jlong& first_tag, jint& count,
                           jobject** objects, jlong** tags) {
  require(tag_count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const std::unordered_set<jlong> wanted(&first_tag, &first_tag + tag_count);
  require(!wanted.contains(0), JVMTI_ERROR_ILLEGAL_ARGUMENT);
  using Match = std::pair<Ref, jlong>;
  std::vector<Match> found;
  tags_of(environment).for_each([&](Ref object, jlong tag) {
    if (wanted.contains(tag)) found.emplace_back(object, tag);
  });
  count = static_cast<jint>(found.size());
  if (objects != nullptr) {
    give_list(found, count, *objects,
              [](const Match& each, jobject& place) { give(place, Handle::of_cell(&each.first)); });
  }
  if (tags != nullptr) give_list(found, count, *tags, [](const Match& each, jlong& place) { place = each.second; });
}

void force_collection() { collect_garbage(); }

// These two are asked once the world has stopped. They leave no handle, which the walk would report as a root.
const Klass* class_or_any(jclass klass) {
  const HandleScope scope;
  return klass != nullptr ? &checked_class(klass) : nullptr;
}

Ref start_or_roots(jobject object) {
  const HandleScope scope;
  return object != nullptr ? checked_object(object).ref() : Ref::null;
}

void follow(Environment& environment, jint filter, jclass klass, jobject start, const jvmtiHeapCallbacks& callbacks,
            const void* data) {
  stop_the_world([&] {
    follow_references({tags_of(environment), filter, class_or_any(klass), callbacks, const_cast<void*>(data)},
                      start_or_roots(start));
  });
}

void iterate(Environment& environment, jint filter, jclass klass, const jvmtiHeapCallbacks& callbacks,
             const void* data) {
  stop_the_world([&] {
    iterate_through_heap({tags_of(environment), filter, class_or_any(klass), callbacks, const_cast<void*>(data)});
  });
}

void iterate_from_object(Environment& environment, Handle start, jvmtiObjectReferenceCallback callback,
                         const void* data) {
  require(callback != nullptr, JVMTI_ERROR_NULL_POINTER);
  const ReachabilityQuery query{tags_of(environment), nullptr, nullptr, callback, const_cast<void*>(data)};
  stop_the_world([&] { iterate_over_reachable(query, start.ref()); });
}

void iterate_from_roots(Environment& environment, jvmtiHeapRootCallback on_root,
                        jvmtiStackReferenceCallback on_stack_root, jvmtiObjectReferenceCallback on_reference,
                        const void* data) {
  const ReachabilityQuery query{tags_of(environment), on_root, on_stack_root, on_reference, const_cast<void*>(data)};
  stop_the_world([&] { iterate_over_reachable(query, Ref::null); });
}

void iterate_over_class(Environment& environment, const Klass& klass, jvmtiHeapObjectFilter filter,
                        jvmtiHeapObjectCallback callback, const void* data) {
  require(callback != nullptr, JVMTI_ERROR_NULL_POINTER);
  require(filter >= JVMTI_HEAP_OBJECT_TAGGED && filter <= JVMTI_HEAP_OBJECT_EITHER, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  stop_the_world(
      [&] { iterate_over_instances(tags_of(environment), klass, filter, callback, const_cast<void*>(data)); });
}

void iterate_over_heap(Environment& environment, jvmtiHeapObjectFilter filter, jvmtiHeapObjectCallback callback,
                       const void* data) {
  iterate_over_class(environment, *known::Object.get(), filter, callback, data);
}

}  // namespace

void prepare_tags() { Heap::get().roots.add(immortal<TagsAsRoots>()); }

void forget_tags(Environment& environment) {
  if (auto* tags = environment.tags.find<TagTable>()) tags->clear();
}

void add_heap_functions(FunctionTable& table) {
  constexpr Capability tagging = Capability::tag_objects;
  table.GetTag = entry<get_tag, after_start, tagging>;
  table.SetTag = entry<set_tag, after_start, tagging>;
  table.GetObjectsWithTags = entry<get_objects_with_tags, when_live, tagging>;
  table.ForceGarbageCollection = entry<force_collection, when_live>;
  table.FollowReferences = entry<follow, when_live, tagging>;
  table.IterateThroughHeap = entry<iterate, when_live, tagging>;
  table.IterateOverObjectsReachableFromObject = entry<iterate_from_object, when_live, tagging>;
  table.IterateOverReachableObjects = entry<iterate_from_roots, when_live, tagging>;
  table.IterateOverHeap = entry<iterate_over_heap, when_live, tagging>;
  table.IterateOverInstancesOfClass = entry<iterate_over_class, when_live, tagging>;
}

}  // namespace vm::jvmti
