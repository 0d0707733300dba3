#include "service/jvmti/listeners.hpp"

#include <cstdlib>
#include <string>

#include "heap/heap.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/jni/ids.hpp"
#include "loader/transformation.hpp"
#include "runtime/recording.hpp"
#include "runtime/thread_fields.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/events.hpp"
#include "service/jvmti/functions/raw_monitors.hpp"
#include "service/jvmti/requests.hpp"
#include "service/jvmti/thread_settings.hpp"

namespace vm::jvmti {
namespace {

// ClassFileLoadHook. Each agent gets what the one before has made.
class ClassFileHooks final : public ClassTransformer {
 public:
  std::optional<std::vector<uint8_t>> transform(Agents agents, const TransformedClass& subject, Bytes file) override {
    const int event = agents == Agents::once ? JVMTI_EVENT_CLASS_FILE_LOAD_HOOK : retransforming_hook_event;
    if (!is_wanted(event) || Thread::current().object == Ref::null) return {};
    const HandleScope scope;
    if (Boundary::exists() && Boundary::get().is_outside()) return load_where_logged(subject);
    const std::array objects{subject.redefined != nullptr ? subject.redefined->mirror() : Handle(),
                             subject.loader.loader_object(), subject.protection_domain};
    const Handle changed = call_agents(objects, [&](JNIEnv* jni, const EventObjects& references) {
      return ask_each(event, jni, references, std::string(subject.name), file);
    });
    if (!changed) return {};
    return std::vector(changed->elements<uint8_t>(), changed->elements<uint8_t>() + changed.length());
  }

 private:
  // The stock launcher loads its first class in a way that a recording does not see, and a replay would load it later.
  // So it is loaded again, by a request. The first attempt then finds it there.
  static std::nullopt_t load_where_logged(const TransformedClass& subject) {
    try {
      const LocalFrame frame;
      jstring name = current_jni().NewStringUTF(std::string(subject.name).c_str());
      ask_vm(Request::load_boot_class, name);
      current_jni().DeleteLocalRef(name);  // Or the class's reference would get its cell, and so its name.
    } catch (const Error&) {
      Recording::get().give_up("an agent has spoilt a class that native code loads");
    }
    return std::nullopt;
  }

  static jobject ask_each(int event, JNIEnv* jni, const EventObjects& references, const std::string& name, Bytes file) {
    std::unique_ptr<uint8_t, decltype(&std::free)> newest(nullptr, std::free);
    Registry::get().for_each([&](Environment& environment) {
      const auto hook = environment.callback<jvmtiEventClassFileLoadHook>(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
      if (hook == nullptr || !is_enabled(environment, Thread::current(), event)) return;
      jint length = 0;
      uint8_t* made = nullptr;
      hook(&environment, jni, static_cast<jclass>(references[0]), references[1], name.empty() ? nullptr : name.c_str(),
           references[2], static_cast<jint>(file.size()), file.data(), &length, &made);
      jni->ExceptionClear();
      if (made == nullptr) return;
      newest.reset(made);
      file = {made, static_cast<size_t>(std::max(length, 0))};
    });
    return newest != nullptr ? new_java_bytes(file) : nullptr;
  }
};

void post_to_all_without_jni(int event) {
  if (!is_wanted(event)) return;
  Registry::get().for_each([&](Environment& each) { post_without_jni<void (*)(jvmtiEnv*)>(each, event); });
}

class CollectionEnds final : public RootSource {
 public:
  void after_collection() override { post_to_all_without_jni(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH); }
};

void post_thread_event(int of_platform_thread, int of_virtual_thread) {
  if (!is_wanted(of_platform_thread) && !is_wanted(of_virtual_thread)) return;
  const bool is_virtual = is_virtual_thread(acting_thread());
  post_in_thread<jvmtiEventThreadStart>(is_virtual ? of_virtual_thread : of_platform_thread);
}

void post_exhaustion(const char* message) {
  const std::string_view text = message;
  const bool is_threads = text.starts_with("unable to create native thread");
  const bool is_heap = text.starts_with("Java heap space") || text.starts_with("Requested array size");
  const jint flags = JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR | (is_threads ? JVMTI_RESOURCE_EXHAUSTED_THREADS : 0) |
                     (is_heap ? JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP : 0);
  // A callback that allocates would come back here.
  static thread_local bool is_posting = false;
  if (std::exchange(is_posting, true)) return;
  const auto wants = [&](const Environment& each) {
    return each.has(is_threads ? Capability::resource_exhaustion_threads_events
                    : is_heap  ? Capability::resource_exhaustion_heap_events
                               : Capability::none);
  };
  post_if<jvmtiEventResourceExhausted>(JVMTI_EVENT_RESOURCE_EXHAUSTED, wants, flags, nullptr, message);
  is_posting = false;
}

}  // namespace

void listen_for_agents(VmEvents& events) {
  new ClassFileHooks();
  static CollectionEnds collection_ends;
  Heap::get().roots.add(collection_ends);
  events.collection_begins.listen([] { post_to_all_without_jni(JVMTI_EVENT_GARBAGE_COLLECTION_START); });
  events.dump_requested.listen([] {
    const SafeRegion safe;
    post_to_all_without_jni(JVMTI_EVENT_DATA_DUMP_REQUEST);
  });
  follow_mounts(events);
  events.continuation_runs.listen([] { Thread::current().poll(); });  // It may be suspended.
  events.out_of_memory.listen(post_exhaustion);
  events.thread_interrupted.listen(interrupt_raw_wait);

  events.class_defined.listen([](const Klass& klass) {
    post_in_thread<jvmtiEventClassLoad>(JVMTI_EVENT_CLASS_LOAD, EventClass{klass.mirror()});
  });
  events.class_linked.listen([](const Klass& klass) {
    post_in_thread<jvmtiEventClassPrepare>(JVMTI_EVENT_CLASS_PREPARE, EventClass{klass.mirror()});
  });
  events.java_thread_runs.listen([] { post_thread_event(JVMTI_EVENT_THREAD_START, virtual_thread_start_event); });
  events.java_thread_ends.listen([] { post_thread_event(JVMTI_EVENT_THREAD_END, virtual_thread_end_event); });
  events.native_function_found.listen([](Method& method, void*& function) {
    post_in_thread<jvmtiEventNativeMethodBind>(JVMTI_EVENT_NATIVE_METHOD_BIND, id_of(&method), function, &function);
  });

  events.lock_contended.listen([](Handle object) {
    post_in_thread<jvmtiEventMonitorContendedEnter>(JVMTI_EVENT_MONITOR_CONTENDED_ENTER, EventObject{object});
  });
  events.contended_lock_taken.listen([](Handle object) {
    post_in_thread<jvmtiEventMonitorContendedEntered>(JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, EventObject{object});
  });
  events.object_wait_begins.listen([](Handle object, jlong milliseconds) {
    post_in_thread<jvmtiEventMonitorWait>(JVMTI_EVENT_MONITOR_WAIT, EventObject{object}, milliseconds);
  });
  events.object_wait_ends.listen([](Handle object, bool has_timed_out) {
    post_in_thread<jvmtiEventMonitorWaited>(JVMTI_EVENT_MONITOR_WAITED, EventObject{object}, jboolean{has_timed_out});
  });
}

}  // namespace vm::jvmti
