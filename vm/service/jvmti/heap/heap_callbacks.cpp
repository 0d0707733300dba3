// FollowReferences and IterateThroughHeap.
#include "service/jvmti/heap/heap_callbacks.hpp"

#include <algorithm>
#include <bit>

#include "object/known_library.hpp"
#include "runtime/strings.hpp"
#include "service/jvmti/heap/reference_walk.hpp"

namespace vm::jvmti {
namespace {

jvmtiPrimitiveType primitive_type(BasicType type) { return static_cast<jvmtiPrimitiveType>(descriptor_letter(type)); }

jint length_if_array(Ref object) { return Object::at(object)->klass()->is_array() ? Object::at(object)->length() : -1; }

bool goes_on(jint control) { return (control & JVMTI_VISIT_ABORT) == 0; }

// Calls `callback` with the tag of the object's class and its own, unless the query filters the object out.
// Each callback may change the tags, so the filter is asked again for the next.
template <typename Callback>
jint report_if_wanted(const HeapQuery& query, Ref object, Callback callback) {
  if (query.klass != nullptr && Object::at(object)->klass() != query.klass) return JVMTI_VISIT_OBJECTS;
  const jlong class_tag = class_tag_of(query.tags, object);
  return query.tags.edit(object, [&](jlong& tag) -> jint {
    const jint traits = (tag != 0 ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED) |
                        (class_tag != 0 ? JVMTI_HEAP_FILTER_CLASS_TAGGED : JVMTI_HEAP_FILTER_CLASS_UNTAGGED);
    return (query.filter & traits) != 0 ? jint{JVMTI_VISIT_OBJECTS} : callback(class_tag, &tag);
  });
}

bool report_primitive_fields(const HeapQuery& query, Object* object, FieldIndices::Fields fields) {
  const auto report = [&](const IndexedField& indexed) {
    const Field& field = *indexed.field;
    if (field.type == BasicType::reference) return true;
    return goes_on(report_if_wanted(query, object->ref(), [&](jlong class_tag, jlong* tag) {
      jvmtiHeapReferenceInfo info{};
      info.field.index = indexed.index;
      const auto value = std::bit_cast<jvalue>(primitive_bits(object, field));
      return query.callbacks.primitive_field_callback(fields.kind, &info, class_tag, tag, value,
                                                      primitive_type(field.type), query.user_data);
    }));
  };
  return query.callbacks.primitive_field_callback == nullptr || std::ranges::all_of(fields.list, report);
}

bool report_elements(const HeapQuery& query, Object* array) {
  const auto callback = query.callbacks.array_primitive_value_callback;
  if (callback == nullptr || array->klass()->shape != Shape::primitive_array) return true;
  return goes_on(report_if_wanted(query, array->ref(), [&](jlong class_tag, jlong* tag) {
    return callback(class_tag, size_in_bytes(array->ref()), tag, array->length(),
                    primitive_type(array->klass()->element_type), array->elements<uint8_t>(), query.user_data);
  }));
}

bool report_text(const HeapQuery& query, Object* object) {
  const auto callback = query.callbacks.string_primitive_value_callback;
  // One that is being constructed has no value yet.
  if (callback == nullptr || object->klass() != known::String || object->field<Ref>(known::string_value) == Ref::null) {
    return true;
  }
  const Ref string = object->ref();
  return goes_on(report_if_wanted(query, string, [&](jlong class_tag, jlong* tag) {
    const std::u16string units = string_units(Handle::of_cell(&string));
    return callback(class_tag, size_in_bytes(string), tag, reinterpret_cast<const jchar*>(units.data()),
                    static_cast<jint>(units.size()), query.user_data);
  }));
}

// False if the agent aborts.
bool report_values(const HeapQuery& query, Object* object, FieldIndices::Fields fields) {
  return report_primitive_fields(query, object, fields) && report_elements(query, object) && report_text(query, object);
}

jvmtiHeapReferenceKind reference_kind(HeapRoot::Kind kind) {
  switch (kind) {
    case HeapRoot::Kind::jni_global: return JVMTI_HEAP_REFERENCE_JNI_GLOBAL;
    case HeapRoot::Kind::system_class: return JVMTI_HEAP_REFERENCE_SYSTEM_CLASS;
    case HeapRoot::Kind::thread: return JVMTI_HEAP_REFERENCE_THREAD;
    case HeapRoot::Kind::java_frame: return JVMTI_HEAP_REFERENCE_STACK_LOCAL;
    case HeapRoot::Kind::jni_local: return JVMTI_HEAP_REFERENCE_JNI_LOCAL;
    case HeapRoot::Kind::monitor: return JVMTI_HEAP_REFERENCE_MONITOR;
    default: return JVMTI_HEAP_REFERENCE_OTHER;
  }
}

class FollowedReferences final : public ReferenceWalk {
 public:
  explicit FollowedReferences(const HeapQuery& query) : query_(query) {}

 private:
  Next on_root(const HeapRoot& root) override {
    if (!root.is_on_stack()) return report(reference_kind(root.kind), nullptr, Ref::null, root.object);
    const jlong thread_tag = query_.tags.get(root.thread->object);
    const jlong thread_id = Object::at(root.thread->object)->field<int64_t>(known::thread_id);
    const jint depth = std::max(root.depth, 0);
    jvmtiHeapReferenceInfo info{};
    if (root.kind == HeapRoot::Kind::java_frame) {
      info.stack_local = {thread_tag, thread_id, depth, method_id_of(root), root.bci, root.slot};
    } else {
      info.jni_local = {thread_tag, thread_id, depth, method_id_of(root)};
    }
    return report(reference_kind(root.kind), &info, Ref::null, root.object);
  }

  // The three kinds of reference that have an index keep it in the same place.
  Next on_edge(const Edge& edge) override {
    jvmtiHeapReferenceInfo info{};
    info.field.index = edge.index;
    return report(edge.kind, edge.index != no_index ? &info : nullptr, edge.referrer, edge.target);
  }

  bool on_values(Object* object, FieldIndices::Fields fields) override { return report_values(query_, object, fields); }

  Next report(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, Ref referrer, Ref target) const {
    const auto callback = query_.callbacks.heap_reference_callback;
    if (callback == nullptr) return Next::follow;
    const jint control = report_if_wanted(query_, target, [&](jlong class_tag, jlong* tag) {
      const jlong referrer_class_tag = referrer != Ref::null ? class_tag_of(query_.tags, referrer) : 0;
      const auto call = [&](jlong* referrer_tag) {
        return callback(kind, info, class_tag, referrer_class_tag, size_in_bytes(target), tag, referrer_tag,
                        length_if_array(target), query_.user_data);
      };
      if (referrer == Ref::null) return call(nullptr);
      if (referrer == target) return call(tag);
      return query_.tags.edit(referrer, [&](jlong& referrer_tag) { return call(&referrer_tag); });
    });
    if (!goes_on(control)) return Next::abort;
    return (control & JVMTI_VISIT_OBJECTS) != 0 ? Next::follow : Next::pass_over;
  }

  const HeapQuery& query_;
};

}  // namespace

void follow_references(const HeapQuery& query, Ref start) {
  FollowedReferences walk(query);
  if (start != Ref::null) return walk.walk_from(start);
  walk.report_roots();
  walk.follow_reported();
  walk.follow_links_of_vm();
}

void iterate_through_heap(const HeapQuery& query) {
  const auto report_object = [&](Ref object) {
    const auto callback = query.callbacks.heap_iteration_callback;
    return callback == nullptr || goes_on(report_if_wanted(query, object, [&](jlong class_tag, jlong* tag) {
             return callback(class_tag, size_in_bytes(object), tag, length_if_array(object), query.user_data);
           }));
  };
  FieldIndices fields;
  bool is_wanted = true;
  for_each_object([&](Object* object) {
    is_wanted = is_wanted && report_object(object->ref()) && report_values(query, object, fields.of(object));
  });
}

}  // namespace vm::jvmti
