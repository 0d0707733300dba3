// JNI's invocation interface, through which the launchers and embedders start and end the VM.
#include "jdk/jni/invocation.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <string>
#include <vector>

#include "jdk/entry.hpp"
#include "jdk/threads/java_threads.hpp"
#include "launch/boot.hpp"
#include "launch/options/option_parser.hpp"
#include "object/known_releases.hpp"
#include "opto/compiler.hpp"
#include "runtime/java_calls.hpp"
#include "trace/tracing.hpp"

namespace vm {
namespace {

// The heap and the generated code are made once, so `ended` is final.
enum class Life { absent, booting, running, ended };

std::atomic<Life> life = Life::absent;

// What the `java` launcher passes to JNI_GetDefaultJavaVMInitArgs, as far as the field that it reads.
struct Version1Arguments {
  jint version;
  char** properties;
  jint check_source;
  jint native_stack_size;
  jint java_stack_size;
};

// Before there is a VM, the JDK that it will use is not known either.
bool is_jni_version_of_any_release(jint version) {
  return is_supported_jni_version(version) ||
         std::ranges::any_of(known::later_jni_versions, [&](auto later) { return later.version == version; });
}

jint attach(void** env, const JavaVMAttachArgs* arguments, bool is_daemon) {
  // Native libraries attach during the boot too, but only on the threads that Java has started.
  if (Thread::current_or_null() == nullptr) {
    if (life != Life::running) return JNI_ERR;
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
  thread->become_running();
  end_current_thread();
  return JNI_OK;
}

jint get_env(JavaVM*, void** env, jint version) {
  *env = nullptr;
  if (Thread::current_or_null() == nullptr) return JNI_EDETACHED;
  if (!is_supported_jni_version(version)) return JNI_EVERSION;
  *env = &JniThread::current().env;
  return JNI_OK;
}

jint destroy_vm(JavaVM* vm) {
  if (life != Life::running || detach_thread(vm) != JNI_OK) return JNI_ERR;
  // With a full heap there may be no Thread object to run the hooks on, but the VM ends all the same.
  const bool is_attached = attach_current_thread({.name = "DestroyJavaVM"});
  wait_for_other_user_threads();
  if (is_attached) {
    Thread::current().become_running();
    in_vm([] { call_java(known::run_shutdown_hooks); });
    Thread::current().pending_exception = Ref::null;
    freeze_other_threads();
    abandon_current_thread();
  }
  life = Life::ended;
  finish_tracing();
  report_methods_not_shown();
  return JNI_OK;
}

Options options_from(const JavaVMInitArgs& arguments) {
  std::vector<std::string> words;
  for (const JavaVMOption& option : std::span(arguments.options, arguments.nOptions)) {
    words.emplace_back(option.optionString);
    if (words.back() == "exit") set_exit_hook(reinterpret_cast<void (*)(int)>(option.extraInfo));
  }
  return arguments.ignoreUnrecognized ? parse_vm_options_leniently(words) : parse_vm_options(words);
}

jint refuse(const char* reason, jint status) {
  std::fprintf(stderr, "vm: %s\n", reason);
  return status;
}

jint boot_and_report() {
  try {
    return boot_vm() ? JNI_OK : JNI_ERR;
  } catch (const std::runtime_error& error) {
    return refuse(error.what(), JNI_EINVAL);
  } catch (const std::bad_alloc&) {
    return refuse(
        "there is not enough memory or address space to start.\n    Lower -Xmx, or raise `ulimit -v` and `ulimit -d`.",
        JNI_ENOMEM);
  }
}

}  // namespace

JavaVM* java_vm() {
  static constexpr JNIInvokeInterface_ functions = {
      nullptr, nullptr, nullptr, destroy_vm, attach_thread, detach_thread, get_env, attach_daemon_thread,
  };
  static JavaVM instance{&functions};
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

extern "C" {

JNIEXPORT jint JNI_CreateJavaVM(JavaVM** vm, void** env, void* init_arguments) {
  const auto& arguments = *static_cast<JavaVMInitArgs*>(init_arguments);
  *vm = nullptr;
  *env = nullptr;
  if (arguments.version == JNI_VERSION_1_1 || !is_jni_version_of_any_release(arguments.version)) return JNI_EVERSION;
  if (Life seen = Life::absent; !life.compare_exchange_strong(seen, Life::booting)) {
    return seen == Life::ended ? JNI_ERR : JNI_EEXIST;
  }
  try {
    set_options(options_from(arguments));
  } catch (const OptionError& error) {
    life = Life::absent;
    return refuse(error.what(), JNI_EINVAL);
  }
  if (const jint status = boot_and_report(); status != JNI_OK) {
    life = Life::ended;
    note_failure_to_start();
    finish_tracing();
    return status;
  }
  life = Life::running;
  *vm = java_vm();
  *env = &JniThread::current().env;
  return JNI_OK;
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize capacity, jsize* count) {
  const bool exists = life == Life::running;
  if (exists && capacity > 0) vms[0] = java_vm();
  if (count != nullptr) *count = exists ? 1 : 0;
  return JNI_OK;
}

JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
  const jint version = *static_cast<jint*>(arguments);
  if (version != JNI_VERSION_1_1) return is_jni_version_of_any_release(version) ? JNI_OK : JNI_ERR;
  auto& old = *static_cast<Version1Arguments*>(arguments);
  old.version = JNI_VERSION_1_2;
  old.java_stack_size = static_cast<jint>(Options().stack_size + Thread::native_stack_reserve);
  return JNI_ERR;
}

}  // extern "C"
}  // namespace vm
