// The heap functions of JVMTI 1.0.
#include <algorithm>

#include "service/jvmti/heap/heap_callbacks.hpp"
#include "service/jvmti/heap/reference_walk.hpp"

namespace vm::jvmti {
namespace {

jvmtiHeapRootKind first_root_kind(HeapRoot::Kind kind) {
  switch (kind) {
    case HeapRoot::Kind::jni_global: return JVMTI_HEAP_ROOT_JNI_GLOBAL;
    case HeapRoot::Kind::system_class: return JVMTI_HEAP_ROOT_SYSTEM_CLASS;
    case HeapRoot::Kind::thread: return JVMTI_HEAP_ROOT_THREAD;
    case HeapRoot::Kind::java_frame: return JVMTI_HEAP_ROOT_STACK_LOCAL;
    case HeapRoot::Kind::jni_local: return JVMTI_HEAP_ROOT_JNI_LOCAL;
    case HeapRoot::Kind::monitor: return JVMTI_HEAP_ROOT_MONITOR;
    default: return JVMTI_HEAP_ROOT_OTHER;
  }
}

// The later kinds kept the numbers of these. The only others lead to a superclass, or from a loader to its classes.
jvmtiObjectReferenceKind first_reference_kind(jvmtiHeapReferenceKind kind) {
  return kind <= JVMTI_HEAP_REFERENCE_CONSTANT_POOL ? static_cast<jvmtiObjectReferenceKind>(kind)
                                                    : JVMTI_REFERENCE_CLASS;
}

class ReachableObjects final : public ReferenceWalk {
 public:
  explicit ReachableObjects(const ReachabilityQuery& query) : query_(query) {}

 private:
  Next on_root(const HeapRoot& root) override {
    const jvmtiHeapRootKind kind = first_root_kind(root.kind);
    if (!root.is_on_stack()) return report(query_.on_root, kind, root.object);
    return report(query_.on_stack_root, kind, root.object, query_.tags.get(root.thread->object),
                  std::max(root.depth, 0), method_id_of(root),
                  root.kind == HeapRoot::Kind::java_frame ? root.slot : no_index);
  }

  Next on_edge(const Edge& edge) override {
    return report(query_.on_reference, first_reference_kind(edge.kind), edge.target, query_.tags.get(edge.referrer),
                  edge.index);
  }

  template <typename Callback, typename Kind, typename... Details>
  Next report(Callback callback, Kind kind, Ref object, Details... details) const {
    if (callback == nullptr) return Next::follow;
    const jlong class_tag = class_tag_of(query_.tags, object);
    const jvmtiIterationControl control = query_.tags.edit(object, [&](jlong& tag) {
      return callback(kind, class_tag, size_in_bytes(object), &tag, details..., query_.user_data);
    });
    if (control == JVMTI_ITERATION_ABORT) return Next::abort;
    return control == JVMTI_ITERATION_CONTINUE ? Next::follow : Next::pass_over;
  }

  const ReachabilityQuery& query_;
};

}  // namespace

// All roots must come before any reference, so the VM's own links are not followed.
void iterate_over_reachable(const ReachabilityQuery& query, Ref start) {
  ReachableObjects walk(query);
  if (start != Ref::null) return walk.walk_from(start);
  walk.report_roots();
  if (query.on_reference != nullptr) walk.follow_reported();
}

void iterate_over_instances(TagTable& tags, const Klass& klass, jvmtiHeapObjectFilter filter,
                            jvmtiHeapObjectCallback callback, void* user_data) {
  bool is_wanted = true;
  for_each_object([&](Object* object) {
    if (!is_wanted || !object->klass()->is_subtype_of(&klass)) return;
    const jlong class_tag = class_tag_of(tags, object->ref());
    is_wanted = tags.edit(object->ref(), [&](jlong& tag) {
      if (filter == (tag != 0 ? JVMTI_HEAP_OBJECT_UNTAGGED : JVMTI_HEAP_OBJECT_TAGGED)) return true;
      return callback(class_tag, size_in_bytes(object->ref()), &tag, user_data) != JVMTI_ITERATION_ABORT;
    });
  });
}

}  // namespace vm::jvmti
