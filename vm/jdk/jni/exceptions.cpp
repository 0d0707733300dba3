// JNI: exceptions. in_vm sets a pending exception aside, so the functions that read it do not use in_vm.
#include <cstdio>

#include "base/format.hpp"
#include "jdk/entry.hpp"
#include "jdk/jni/table.hpp"
#include "jdk/signals/crash_handler.hpp"
#include "object/known_library.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/strings.hpp"

namespace vm {
namespace {

jint make_pending(JNIEnv*, jthrowable exception) {
  if (exception == nullptr) return JNI_ERR;
  const RunningScope running;
  running.thread().pending_exception = ref_of(exception);
  return JNI_OK;
}

Handle construct_exception(Klass* klass, const char* message) {
  const Symbol descriptor = message != nullptr ? "(Ljava/lang/String;)V"_symbol : "()V"_symbol;
  Method* constructor = klass->find_method("<init>"_symbol, descriptor);
  if (constructor == nullptr || !klass->is_subtype_of(known::Throwable)) {
    throw_new(known::NoSuchMethodError,
              format("{} is not a Throwable with a constructor {}", klass->external_name(), descriptor.view()));
  }
  return message != nullptr ? construct(constructor, {new_string(message)}) : construct(constructor);
}

jint make_new_pending(JNIEnv* env, jclass mirror, const char* message) {
  const RunningScope running;
  jobject exception = in_vm([&] { return construct_exception(klass_of(mirror), message); });
  const jint status = make_pending(env, static_cast<jthrowable>(exception));
  JniThread::current().delete_local(exception);
  return status;
}

// A collection may move the exception, but never makes it null. So this needs no thread transition.
jboolean exception_check(JNIEnv*) {
  return std::atomic_ref(Thread::current().pending_exception).load(std::memory_order_relaxed) != Ref::null;
}

jthrowable exception_occurred(JNIEnv* env) {
  if (!exception_check(env)) return nullptr;
  const RunningScope running;
  return static_cast<jthrowable>(JniThread::current().new_local(running.thread().pending_exception));
}

void exception_clear(JNIEnv*) {
  const RunningScope running;
  running.thread().pending_exception = Ref::null;
}

void exception_describe(JNIEnv* env) {
  const RunningScope running;
  const HandleScope scope;
  const Handle exception = take_pending_exception();
  if (!exception) return;
  in_vm([&] {
    if (exception.klass()->is_subtype_of(known::ThreadDeath)) return;
    const Handle name = Handle(running.thread().current_object).get_ref(known::thread_name);
    std::fprintf(stderr, "Exception in thread \"%s\" ", string_text(name).c_str());
    call_virtual(known::print_stack_trace, {exception});
  });
  exception_clear(env);
}

void fatal_error(JNIEnv*, const char* message) {
  // Build tools look for this line, since it is how a Java agent fails.
  std::printf("FATAL ERROR in native method: %s\n", message);
  std::fflush(stdout);
  abort_for_native_code(message);
}

}  // namespace

void add_exception_functions(JniTable& table) {
  table.Throw = make_pending;
  table.ThrowNew = make_new_pending;
  table.ExceptionCheck = exception_check;
  table.ExceptionOccurred = exception_occurred;
  table.ExceptionClear = exception_clear;
  table.ExceptionDescribe = exception_describe;
  table.FatalError = fatal_error;
}

}  // namespace vm
