// JNI: local, global and weak references.
#include "heap/roots.hpp"
#include "jdk/entry.hpp"
#include "jdk/jni/table.hpp"

namespace vm {
namespace {

jobject new_local(JNIEnv*, jobject object) {
  const RunningScope running;
  return JniThread::current().new_local(ref_of(object));
}

void delete_local(JNIEnv*, jobject object) {
  const RunningScope running;
  JniThread::current().delete_local(object);
}

// The HandleArea is reserved in full, so there is nothing to set aside.
jint ensure_local_capacity(JNIEnv*, jint capacity) { return capacity >= 0 ? JNI_OK : JNI_ERR; }

jint push_local_frame(JNIEnv*, jint capacity) {
  if (capacity < 0) return JNI_ERR;
  JniThread::current().push_local_frame();
  return JNI_OK;
}

jobject pop_local_frame(JNIEnv*, jobject result) {
  const RunningScope running;
  const Ref kept = ref_of(result);
  JniThread::current().pop_local_frame();
  return JniThread::current().new_local(kept);
}

template <Strength strength>
jobject new_global(JNIEnv*, jobject object) {
  return in_vm([&]() -> jobject {
    const Handle target = handle_of(object);
    return target ? jobject_at(new_global_root(target, strength)) : nullptr;
  });
}

void delete_global(JNIEnv*, jobject object) {
  if (object != nullptr) in_vm([&] { delete_global_root(cell_of(object)); });
}

jboolean is_same_object(JNIEnv*, jobject left, jobject right) {
  const RunningScope running;
  return ref_of(left) == ref_of(right);
}

jobjectRefType reference_type(JNIEnv*, jobject object) {
  if (object == nullptr) return JNIInvalidRefType;
  const RunningScope running;
  if (is_global_root(cell_of(object), Strength::strong)) return JNIGlobalRefType;
  return is_global_root(cell_of(object), Strength::weak) ? JNIWeakGlobalRefType : JNILocalRefType;
}

}  // namespace

void add_reference_functions(JniTable& table) {
  table.NewLocalRef = new_local;
  table.DeleteLocalRef = delete_local;
  table.EnsureLocalCapacity = ensure_local_capacity;
  table.PushLocalFrame = push_local_frame;
  table.PopLocalFrame = pop_local_frame;
  table.NewGlobalRef = new_global<Strength::strong>;
  table.DeleteGlobalRef = delete_global;
  table.NewWeakGlobalRef = new_global<Strength::weak>;
  table.DeleteWeakGlobalRef = delete_global;
  table.IsSameObject = is_same_object;
  table.GetObjectRefType = reference_type;
}

}  // namespace vm
