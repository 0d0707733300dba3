// The functions of JNI's invocation interface that libjvm.so exports.
#include "launch/create_vm.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <string>
#include <vector>

#include "jdk/entry.hpp"
#include "jdk/jni/invocation.hpp"
#include "jdk/system/child_processes.hpp"
#include "launch/jdks/java_home.hpp"
#include "launch/options/option_parser.hpp"
#include "launch/virtual_machine.hpp"
#include "object/known_releases.hpp"

namespace vm {
namespace {

// A process has one VM, once, as the heap and the generated code have fixed addresses.
enum class Creation { not_begun, booting, over };
std::atomic<Creation> creation = Creation::not_begun;

// What the `java` launcher passes to JNI_GetDefaultJavaVMInitArgs, as far as the field that it reads.
struct Version1Arguments {
  jint version;
  char** properties;
  jint check_source;
  jint native_stack_size;
  jint java_stack_size;
};

// Before there is a VM, its JDK is not known. So the later versions come first, as the other test would ask for it.
bool is_jni_version_of_any_release(jint version) {
  return std::ranges::any_of(known::later_jni_versions, [&](auto later) { return later.version == version; }) ||
         is_supported_jni_version(version);
}

Options options_from(const JavaVMInitArgs& arguments) {
  std::vector<std::string> words;
  for (const JavaVMOption& option : std::span(arguments.options, arguments.nOptions))
    words.emplace_back(option.optionString);
  return arguments.ignoreUnrecognized ? parse_vm_options_leniently(words) : parse_vm_options(words);
}

VirtualMachine::ExitHook exit_hook_from(const JavaVMInitArgs& arguments) {
  VirtualMachine::ExitHook hook = nullptr;
  for (const JavaVMOption& option : std::span(arguments.options, arguments.nOptions)) {
    if (option.optionString == std::string_view("exit"))
      hook = reinterpret_cast<VirtualMachine::ExitHook>(option.extraInfo);
  }
  return hook;
}

jint refuse_start(const char* reason, jint status) {
  std::fprintf(stderr, "vm: %s\n", reason);
  return status;
}

}  // namespace

jint start_and_report(Options chosen, VirtualMachine::ExitHook exit_hook, replay::EventReader* recording) {
  try {
    forget_parents_choice_of_vm();
    choose_java_home(chosen);
    return VirtualMachine::start(std::move(chosen), exit_hook, recording) ? JNI_OK : JNI_ERR;
  } catch (const std::runtime_error& error) {
    return refuse_start(error.what(), JNI_EINVAL);
  } catch (const std::bad_alloc&) {
    return refuse_start(
        "there is not enough memory or address space to start.\n    Lower -Xmx, or raise `ulimit -v` and `ulimit -d`.",
        JNI_ENOMEM);
  }
}

extern "C" {

JNIEXPORT jint JNI_CreateJavaVM(JavaVM** vm, void** env, void* init_arguments) {
  const auto& arguments = *static_cast<JavaVMInitArgs*>(init_arguments);
  *vm = nullptr;
  *env = nullptr;
  if (arguments.version == JNI_VERSION_1_1 || !is_jni_version_of_any_release(arguments.version)) return JNI_EVERSION;
  if (Creation seen = Creation::not_begun; !creation.compare_exchange_strong(seen, Creation::booting)) {
    return seen == Creation::booting || is_vm_running() ? JNI_EEXIST : JNI_ERR;
  }
  Options chosen;
  try {
    chosen = options_from(arguments);
  } catch (const OptionError& error) {
    creation = Creation::not_begun;
    return refuse_start(error.what(), JNI_EINVAL);
  }
  const jint status = start_and_report(std::move(chosen), exit_hook_from(arguments), nullptr);
  creation = Creation::over;
  if (status != JNI_OK) return status;
  *vm = java_vm();
  *env = &JniThread::current().env;
  return JNI_OK;
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize capacity, jsize* count) {
  const bool exists = is_vm_running();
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
