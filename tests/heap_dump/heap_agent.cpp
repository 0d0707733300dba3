// The natives of programs/HeapAgent.java. Each walk returns a line for each callback about an object that is tagged.
#include <jvmti.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <sstream>
#include <string>
#include <vector>

namespace {

std::array<jvmtiEnv*, 2> environments;
std::mutex freed_mutex;
std::vector<jlong> freed;

jvmtiEnv* first() { return environments[0]; }

// As in HeapAgent.
enum class Manner : jint { follows, prunes, aborts, tags_targets, tags_referrers };

struct Walk {
  template <typename... Words>
  void note(Words... words) {
    ((text << words << ' '), ...);
    text << '\n';
  }
  jstring result(JNIEnv* env, jvmtiError error) {
    if (error != JVMTI_ERROR_NONE) note("error", error);
    return env->NewStringUTF(text.str().c_str());
  }
  const char* method_name(jmethodID method) const { return method == holder ? "hold" : "elsewhere"; }
  static Walk& of(void* data) { return *static_cast<Walk*>(data); }

  Manner manner = Manner::follows;
  jlong subject = 0;  // The tag of the object that is pruned, or whose referrers are tagged.
  jmethodID holder = nullptr;
  std::ostringstream text = {};
};

constexpr jlong new_tag = 1000;

jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong class_tag,
                          jlong referrer_class_tag, jlong /*size*/, jlong* tag, jlong* referrer_tag, jint length,
                          void* data) {
  Walk& walk = Walk::of(data);
  if (walk.manner == Manner::aborts) {
    walk.note("one call");
    return JVMTI_VISIT_ABORT | JVMTI_VISIT_OBJECTS;
  }
  if (walk.manner == Manner::tags_targets && class_tag == walk.subject) *tag = new_tag;
  if (walk.manner == Manner::tags_referrers && *tag == walk.subject && referrer_tag != nullptr) *referrer_tag = new_tag;
  if (walk.manner > Manner::aborts || *tag == 0) return JVMTI_VISIT_OBJECTS;
  if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL) {
    const auto& local = info->stack_local;
    walk.note("local", *tag, "thread", local.thread_tag, local.thread_id != 0, "depth", local.depth, "slot", local.slot,
              "at", local.location, walk.method_name(local.method));
  } else if (kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL) {
    walk.note("jni-local", *tag, "thread", info->jni_local.thread_tag, "depth", info->jni_local.depth);
  } else if (referrer_tag == nullptr) {
    walk.note("root", kind, *tag, info == nullptr, referrer_class_tag);
  } else if (*referrer_tag != 0) {
    walk.note("reference", kind, "from", *referrer_tag, referrer_class_tag, "to", *tag, class_tag, "index",
              info != nullptr ? info->field.index : -1, "length", length, tag == referrer_tag ? "itself" : "");
  }
  return walk.manner == Manner::prunes && *tag == walk.subject ? 0 : JVMTI_VISIT_OBJECTS;
}

std::string bytes_of(const void* values, jvmtiPrimitiveType type, jint count) {
  const auto letter = static_cast<char>(type);
  const size_t size = std::strchr("ZB", letter) ? 1 : std::strchr("CS", letter) ? 2 : std::strchr("IF", letter) ? 4 : 8;
  std::string text(1, letter);
  for (size_t i = 0; i < size * count; i++) text += "," + std::to_string(static_cast<const uint8_t*>(values)[i]);
  return text;
}

jint JNICALL on_field(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong class_tag, jlong* tag,
                      jvalue value, jvmtiPrimitiveType type, void* data) {
  if (*tag > 0)
    Walk::of(data).note("field", kind, *tag, class_tag, "index", info->field.index, bytes_of(&value, type, 1));
  return 0;
}

jint JNICALL on_array(jlong class_tag, jlong /*size*/, jlong* tag, jint count, jvmtiPrimitiveType type,
                      const void* elements, void* data) {
  if (*tag > 0) Walk::of(data).note("array", *tag, class_tag, bytes_of(elements, type, count));
  return 0;
}

jint JNICALL on_string(jlong class_tag, jlong /*size*/, jlong* tag, const jchar* units, jint count, void* data) {
  if (*tag > 0) Walk::of(data).note("string", *tag, class_tag, bytes_of(units, JVMTI_PRIMITIVE_TYPE_CHAR, count));
  return 0;
}

jint JNICALL on_object(jlong class_tag, jlong size, jlong* tag, jint length, void* data) {
  Walk& walk = Walk::of(data);
  if (walk.manner == Manner::aborts) {
    walk.note("one call");
    return JVMTI_VISIT_ABORT;
  }
  if (walk.manner == Manner::tags_targets) *tag = new_tag;
  if (*tag != 0 || class_tag > 0) walk.note("object", *tag, class_tag, "length", length, size >= 8 && size % 8 == 0);
  return 0;
}

jvmtiHeapCallbacks callbacks_for(Manner manner) {
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_iteration_callback = on_object;
  callbacks.heap_reference_callback = on_reference;
  if (manner > Manner::prunes) return callbacks;
  callbacks.primitive_field_callback = on_field;
  callbacks.array_primitive_value_callback = on_array;
  callbacks.string_primitive_value_callback = on_string;
  return callbacks;
}

jvmtiIterationControl control_for(Walk& walk, jlong tag) {
  if (walk.manner == Manner::aborts) {
    walk.note("one call");
    return JVMTI_ITERATION_ABORT;
  }
  return walk.manner == Manner::prunes && tag == walk.subject ? JVMTI_ITERATION_IGNORE : JVMTI_ITERATION_CONTINUE;
}

jvmtiIterationControl JNICALL on_first_object(jlong class_tag, jlong /*size*/, jlong* tag, void* data) {
  Walk& walk = Walk::of(data);
  if (walk.manner != Manner::aborts && (*tag != 0 || class_tag > 0)) walk.note("object", *tag, class_tag);
  return control_for(walk, *tag);
}

jvmtiIterationControl JNICALL on_first_root(jvmtiHeapRootKind kind, jlong class_tag, jlong /*size*/, jlong* tag,
                                            void* data) {
  if (*tag != 0) Walk::of(data).note("root", kind, *tag, class_tag);
  return JVMTI_ITERATION_CONTINUE;
}

jvmtiIterationControl JNICALL on_first_local(jvmtiHeapRootKind kind, jlong /*class_tag*/, jlong /*size*/, jlong* tag,
                                             jlong thread_tag, jint depth, jmethodID method, jint slot, void* data) {
  Walk& walk = Walk::of(data);
  if (*tag != 0 && kind == JVMTI_HEAP_ROOT_STACK_LOCAL) {
    walk.note("local", *tag, "thread", thread_tag, "depth", depth, "slot", slot, walk.method_name(method));
  }
  return JVMTI_ITERATION_CONTINUE;
}

jvmtiIterationControl JNICALL on_first_reference(jvmtiObjectReferenceKind kind, jlong class_tag, jlong /*size*/,
                                                 jlong* tag, jlong referrer_tag, jint index, void* data) {
  Walk& walk = Walk::of(data);
  if (walk.manner != Manner::aborts && *tag != 0 && referrer_tag != 0) {
    walk.note("reference", kind, "from", referrer_tag, "to", *tag, class_tag, "index", index);
  }
  return control_for(walk, *tag);
}

jvmtiIterationControl JNICALL ignore_object(jlong, jlong, jlong*, void*) { return JVMTI_ITERATION_ABORT; }

void JNICALL on_free(jvmtiEnv* environment, jlong tag) {
  const std::lock_guard lock(freed_mutex);
  freed.push_back(environment == first() ? tag : -tag);
}

void JNICALL on_death(jvmtiEnv* /*environment*/, JNIEnv* /*env*/) {
  const std::lock_guard lock(freed_mutex);
  std::printf("freed by the end: %zu\n", freed.size());
  std::fflush(stdout);
}

jvmtiEnv* new_environment(JavaVM* vm) {
  jvmtiEnv* environment = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&environment), JVMTI_VERSION_1_2);
  return environment;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  for (jvmtiEnv*& environment : environments) {
    environment = new_environment(vm);
    jvmtiCapabilities wanted{};
    wanted.can_tag_objects = 1;
    wanted.can_generate_object_free_events = 1;
    jvmtiEventCallbacks events{};
    events.ObjectFree = on_free;
    events.VMDeath = on_death;
    if (environment == nullptr || environment->AddCapabilities(&wanted) != JVMTI_ERROR_NONE) return JNI_ERR;
    environment->SetEventCallbacks(&events, sizeof(events));
    environment->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_OBJECT_FREE, nullptr);
  }
  first()->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, nullptr);
  return JNI_VERSION_1_8;
}

JNIEXPORT void Java_HeapAgent_setTag(JNIEnv*, jclass, jint environment, jobject object, jlong tag) {
  environments.at(environment)->SetTag(object, tag);
}

JNIEXPORT jlong Java_HeapAgent_getTag(JNIEnv*, jclass, jint environment, jobject object) {
  jlong tag = -1;
  environments.at(environment)->GetTag(object, &tag);
  return tag;
}

// Null if an object's tag is not the one that is listed beside it.
JNIEXPORT jobjectArray Java_HeapAgent_withTags(JNIEnv* env, jclass, jlongArray wanted) {
  std::vector<jlong> tags(env->GetArrayLength(wanted));
  env->GetLongArrayRegion(wanted, 0, static_cast<jint>(tags.size()), tags.data());
  jint count = 0;
  jobject* objects = nullptr;
  jlong* found = nullptr;
  first()->GetObjectsWithTags(static_cast<jint>(tags.size()), tags.data(), &count, &objects, &found);
  first()->ForceGarbageCollection();
  jobjectArray result = env->NewObjectArray(count, env->FindClass("java/lang/Object"), nullptr);
  for (jint i = 0; i < count; i++) {
    if (Java_HeapAgent_getTag(env, nullptr, 0, objects[i]) != found[i]) return nullptr;
    env->SetObjectArrayElement(result, i, objects[i]);
  }
  first()->Deallocate(reinterpret_cast<unsigned char*>(objects));
  first()->Deallocate(reinterpret_cast<unsigned char*>(found));
  return result;
}

JNIEXPORT void Java_HeapAgent_collect(JNIEnv*, jclass) { first()->ForceGarbageCollection(); }

JNIEXPORT void Java_HeapAgent_disposeSecond(JNIEnv*, jclass) { environments[1]->DisposeEnvironment(); }

JNIEXPORT jlongArray Java_HeapAgent_takeFreed(JNIEnv* env, jclass) {
  std::vector<jlong> tags;
  {
    const std::lock_guard lock(freed_mutex);
    tags.swap(freed);
  }
  jlongArray result = env->NewLongArray(static_cast<jint>(tags.size()));
  env->SetLongArrayRegion(result, 0, static_cast<jint>(tags.size()), tags.data());
  return result;
}

JNIEXPORT void Java_HeapAgent_keepGlobally(JNIEnv* env, jclass, jobject object) { env->NewGlobalRef(object); }

JNIEXPORT jstring Java_HeapAgent_follow(JNIEnv* env, jclass, jobject start, jint filter, jclass klass, Manner manner,
                                        jlong subject) {
  Walk walk{manner, subject};
  const jvmtiHeapCallbacks callbacks = callbacks_for(manner);
  return walk.result(env, first()->FollowReferences(filter, klass, start, &callbacks, &walk));
}

// A tagged object is held by a local reference meanwhile.
JNIEXPORT jstring Java_HeapAgent_roots(JNIEnv* env, jclass own, jboolean in_first_version) {
  Walk walk;
  walk.holder = env->GetStaticMethodID(own, "hold", "(JLjava/lang/Object;Z)V");
  jobject local = env->NewIntArray(1);
  first()->SetTag(local, new_tag);
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_reference_callback = on_reference;
  const jvmtiError error = in_first_version != 0
                               ? first()->IterateOverReachableObjects(on_first_root, on_first_local, nullptr, &walk)
                               : first()->FollowReferences(0, nullptr, nullptr, &callbacks, &walk);
  first()->SetTag(local, 0);
  return walk.result(env, error);
}

JNIEXPORT jstring Java_HeapAgent_iterate(JNIEnv* env, jclass, jint filter, jclass klass, Manner manner) {
  Walk walk{manner};
  const jvmtiHeapCallbacks callbacks = callbacks_for(manner);
  return walk.result(env, first()->IterateThroughHeap(filter, klass, &callbacks, &walk));
}

JNIEXPORT jstring Java_HeapAgent_followInFirstVersion(JNIEnv* env, jclass, jobject start, Manner manner,
                                                      jlong subject) {
  Walk walk{manner, subject};
  return walk.result(env, start != nullptr
                              ? first()->IterateOverObjectsReachableFromObject(start, on_first_reference, &walk)
                              : first()->IterateOverReachableObjects(nullptr, nullptr, on_first_reference, &walk));
}

JNIEXPORT jstring Java_HeapAgent_iterateInFirstVersion(JNIEnv* env, jclass, jvmtiHeapObjectFilter filter, jclass klass,
                                                       Manner manner) {
  Walk walk{manner};
  return walk.result(env, klass != nullptr ? first()->IterateOverInstancesOfClass(klass, filter, on_first_object, &walk)
                                           : first()->IterateOverHeap(filter, on_first_object, &walk));
}

JNIEXPORT jstring Java_HeapAgent_misuse(JNIEnv* env, jclass own) {
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  jvmtiEnv* unable = new_environment(vm);
  auto* const no_class = static_cast<jclass>(static_cast<jobject>(env->NewIntArray(1)));
  const jvmtiHeapCallbacks none{};
  const std::array<jlong, 2> tags{new_tag + 1, 0};
  jlong tag = 0;
  jint count = -1;
  Walk walk;
  for (jvmtiEnv* each : {first(), unable}) {
    walk.note("tags", each->GetTag(own, &tag), each->GetTag(nullptr, &tag), each->GetTag(own, nullptr),
              each->SetTag(nullptr, 1));
    walk.note("search", each->GetObjectsWithTags(1, tags.data(), &count, nullptr, nullptr),
              each->GetObjectsWithTags(-1, tags.data(), &count, nullptr, nullptr),
              each->GetObjectsWithTags(1, nullptr, &count, nullptr, nullptr),
              each->GetObjectsWithTags(1, tags.data(), nullptr, nullptr, nullptr));
    walk.note("walks", each->FollowReferences(0, nullptr, nullptr, &none, nullptr),
              each->FollowReferences(0, nullptr, nullptr, nullptr, nullptr),
              each->IterateThroughHeap(0, nullptr, &none, nullptr),
              each->IterateThroughHeap(0, nullptr, nullptr, nullptr));
    walk.note("first walks", each->IterateOverObjectsReachableFromObject(nullptr, on_first_reference, &walk),
              each->IterateOverObjectsReachableFromObject(own, nullptr, &walk),
              each->IterateOverReachableObjects(nullptr, nullptr, nullptr, nullptr),
              each->IterateOverHeap(JVMTI_HEAP_OBJECT_EITHER, nullptr, nullptr),
              each->IterateOverInstancesOfClass(no_class, JVMTI_HEAP_OBJECT_EITHER, on_first_object, &walk),
              each->IterateOverInstancesOfClass(nullptr, JVMTI_HEAP_OBJECT_EITHER, on_first_object, &walk));
    walk.note("collection", each->ForceGarbageCollection());
  }
  walk.note("found", count);
  walk.note("unchecked by HotSpot:", first()->GetObjectsWithTags(2, tags.data(), &count, nullptr, nullptr),
            first()->IterateOverHeap(static_cast<jvmtiHeapObjectFilter>(0), ignore_object, nullptr));
  return walk.result(env, unable->DisposeEnvironment());
}
}
// NOLINTEND(readability-identifier-naming)
