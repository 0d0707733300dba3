// java.lang.Runtime, System and Shutdown.
#include <algorithm>
#include <atomic>

#include "base/settings/options.hpp"
#include "base/settings/settings.hpp"
#include "heap/heap.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/system/clocks.hpp"
#include "jdk/system/halt.hpp"
#include "runtime/objects.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

HeapStatistics statistics() { return in_vm(heap_statistics); }

}  // namespace

extern "C" {

JNIEXPORT jlong JVM_CurrentTimeMillis(JNIEnv*, jclass) { return epoch_milliseconds(); }

JNIEXPORT jlong JVM_NanoTime(JNIEnv*, jclass) { return nano_time(); }

JNIEXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv*, jclass, jlong base_seconds) {
  constexpr int64_t reach_seconds = int64_t{1} << 32;
  const int64_t now = epoch_nanoseconds();
  const int64_t seconds = now / nanoseconds_per_second;
  if (base_seconds <= seconds - reach_seconds || base_seconds >= seconds + reach_seconds) return -1;
  return (seconds - base_seconds) * nanoseconds_per_second + now % nanoseconds_per_second;
}

JNIEXPORT void JVM_ArrayCopy(JNIEnv*, jclass, jobject source, jint from, jobject target, jint to, jint length) {
  in_vm([&] { copy_array(handle_of(source), from, handle_of(target), to, length); });
}

JNIEXPORT jint JVM_IHashCode(JNIEnv*, jobject object) {
  return in_vm([&] { return identity_hash(handle_of(object)); });
}

JNIEXPORT jobject JVM_InternString(JNIEnv*, jstring text) {
  return in_vm([&] { return intern_string(require_non_null(handle_of(text))); });
}

// The shutdown hooks run after this and may be traced, so the VM does not begin to stop until JVM_Halt.
JNIEXPORT void JVM_BeforeHalt() {}

JNIEXPORT void JVM_Halt(jint status) {
  in_vm([] { vm_events().vm_shuts_down.post(); });
  const RunningScope running;
  halt_vm(status);
}

JNIEXPORT void JVM_GC() {
  if (!options().explicit_gc) return;
  in_vm([] {
    collect_garbage();
    yield_to_service_threads();
  });
}

JNIEXPORT jlong JVM_TotalMemory() { return static_cast<jlong>(statistics().whole.committed); }

JNIEXPORT jlong JVM_FreeMemory() {
  const SpaceUsage whole = statistics().whole;
  return static_cast<jlong>(whole.committed - whole.used);
}

JNIEXPORT jlong JVM_MaxMemory() { return static_cast<jlong>(statistics().whole.max); }

JNIEXPORT jlong JVM_MaxObjectInspectionAge() {
  const auto age = static_cast<jlong>(statistics().milliseconds_since_full_collection);
  return std::min(age, ClassLibrary::get().launch.start_time.uptime_milliseconds_at(nano_time()));
}

JNIEXPORT jint JVM_ActiveProcessorCount() { return Settings::get().machine.processors(); }

JNIEXPORT jboolean JVM_IsUseContainerSupport() { return options().container_support; }

JNIEXPORT jboolean JVM_IsContainerized() {
  return options().container_support && Settings::get().machine.is_limited_by_control_group();
}

JNIEXPORT jboolean JVM_IsPreviewEnabled() { return options().enable_preview; }

JNIEXPORT jboolean JVM_IsStaticallyLinked() { return JNI_FALSE; }

JNIEXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad() {
  return std::ranges::count(options().flags, "EnableDynamicAgentLoading", &GivenFlag::name) == 0;
}

JNIEXPORT jboolean JVM_SupportsCX8() { return std::atomic<int64_t>::is_always_lock_free; }

}  // extern "C"
}  // namespace vm
