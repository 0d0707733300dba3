// The JavaVM's functions, through which the launchers and embedders attach threads and end the VM.
#include "jdk/jni/invocation.hpp"

#include <algorithm>

#include "jdk/binding/boundary.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "jdk/jni/tool_interface.hpp"
#include "jdk/threads/java_threads.hpp"
#include "object/known_releases.hpp"
#include "opto/compiler.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

jint attach(void** env, const JavaVMAttachArgs* arguments, bool is_daemon) {
  // Native libraries attach during the boot too, but only on the threads that Java has started.
  if (Thread::current_or_null() == nullptr) {
    if (!is_vm_running()) return JNI_ERR;
    ThreadWish wish{.is_daemon = is_daemon};
    if (arguments != nullptr && is_supported_jni_version(arguments->version)) {
      wish.name = arguments->name;
      wish.group = cell_of(arguments->group);
    }
    if (!attach_current_thread(wish)) return JNI_ERR;
  }
  *env = &JniThread::current().env;
  return JNI_OK;
}

jint attach_thread(JavaVM*, void** env, void* arguments) {
  return attach(env, static_cast<JavaVMAttachArgs*>(arguments), false);
}

jint attach_daemon_thread(JavaVM*, void** env, void* arguments) {
  return attach(env, static_cast<JavaVMAttachArgs*>(arguments), true);
}

jint detach_thread(JavaVM*) {
  Thread* thread = Thread::current_or_null();
  if (thread == nullptr) return JNI_OK;
  const bool has_java_frames = thread->entry_record != nullptr;
  if (has_java_frames) return JNI_ERR;
  if (Boundary::exists()) Boundary::get().begin_entry(EntryKind::detach, {});
  leave_native(*thread);
  end_current_thread();
  return JNI_OK;
}

jint get_env(JavaVM*, void** env, jint version) {
  constexpr jint interface_mask = 0x70000000;
  *env = nullptr;
  if ((version & interface_mask) != 0)
    return ToolInterface::exists() ? ToolInterface::get().new_environment(env, version) : JNI_EVERSION;
  if (Thread::current_or_null() == nullptr) return JNI_EDETACHED;
  if (!is_supported_jni_version(version)) return JNI_EVERSION;
  *env = &JniThread::current().env;
  return JNI_OK;
}

jint destroy_vm(JavaVM* vm) {
  if (!is_vm_running() || detach_thread(vm) != JNI_OK) return JNI_ERR;
  // With a full heap there may be no Thread object to run the hooks on, but the VM ends all the same.
  if (attach_current_thread({.name = "DestroyJavaVM"}) && Boundary::exists()) {
    Boundary::get().begin_entry(EntryKind::shut_down, {});
  }
  shut_down_vm();
  return JNI_OK;
}

}  // namespace

void shut_down_vm() {
  wait_for_other_user_threads();
  if (Thread::current_or_null() != nullptr) {
    leave_native(Thread::current());
    in_vm([] { call_java(known::run_shutdown_hooks); });
    Thread::current().pending_exception = Ref::null;
    in_vm([] {
      vm_events().java_thread_ends.post();
      vm_events().vm_shuts_down.post();
    });
    freeze_other_threads();
    abandon_current_thread();
  }
  ClassLibrary::get().is_running = false;
  vm_events().run_ends.post();
  Compiler::get().shown_methods.report_unmatched();
}

bool is_vm_running() { return ClassLibrary::exists() && ClassLibrary::get().is_running; }

JavaVM* java_vm() {
  static constexpr JNIInvokeInterface_ functions = {
      nullptr, nullptr, nullptr, destroy_vm, attach_thread, detach_thread, get_env, attach_daemon_thread,
  };
  static constinit JavaVM instance{&functions};  // Never written, but JNI's type for it is not const.
  return &instance;
}

bool is_supported_jni_version(jint version) {
  switch (version) {
    case JNI_VERSION_1_1:
    case JNI_VERSION_1_2:
    case JNI_VERSION_1_4:
    case JNI_VERSION_1_6:
    case JNI_VERSION_1_8:
    case JNI_VERSION_9:
    case JNI_VERSION_10: return true;
    default:
      return std::ranges::any_of(known::later_jni_versions,
                                 [&](auto later) { return later.version == version && later.releases; });
  }
}

jint newest_jni_version() {
  jint newest = JNI_VERSION_10;
  for (const auto& later : known::later_jni_versions) newest = later.releases ? later.version : newest;
  return newest;
}

}  // namespace vm
